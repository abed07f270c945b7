package redist

import (
	"encoding/json"
	"errors"
	"fmt"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
)

const lockFormat = 1

// releaseKey is where a lock file has a product's release: cuda_version, cudnn_version.
func releaseKey(product string) string { return product + "_version" }

// MarshalJSON writes the format, the release of each pinned product, and then the packages.
func (l *Lock) MarshalJSON() ([]byte, error) {
	packages, err := json.Marshal(l.Packages)
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, `{"format":%d,`, l.Format)
	for _, p := range products() {
		if l.release(p.name) != nil {
			text = fmt.Appendf(text, "%q:%q,", releaseKey(p.name), l.release(p.name))
		}
	}
	return fmt.Appendf(text, `"packages":%s}`, packages), nil
}

// UnmarshalJSON reads what MarshalJSON writes. It passes over products that the catalog does not have.
func (l *Lock) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	read := func(key string, into any) error {
		if fields[key] == nil {
			return nil
		}
		if err := json.Unmarshal(fields[key], into); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	}
	l.AddOns = map[string]version.V{}
	for _, p := range products() {
		var release version.V
		if err := read(releaseKey(p.name), &release); err != nil {
			return err
		}
		if p.name == cudaProduct {
			l.Cuda = release
		} else if release != nil {
			l.AddOns[p.name] = release
		}
	}
	return errors.Join(read("format", &l.Format), read("packages", &l.Packages))
}

// ReadLock reads a lock file.
func ReadLock(file string) (*Lock, *diag.Diagnostic) {
	const again = "Restore it, or write it again with `cudaconf lock --out FILE`."
	lock := &Lock{}
	problem := jsonfile.Read(file, "lock file", lockFormat, lock)
	if problem != nil {
		if problem.Fix == "" {
			problem.Fix = again
		}
		return nil, problem
	}
	_, incomplete := firstLacking(lock.Packages, requiredOfCuda)
	if lock.Cuda == nil || incomplete {
		return nil, diag.New(diag.BadStoredFile, "The lock file %s lacks CUDA's version, runtime or compiler.", file).
			WithFix(again)
	}
	for name, pinned := range lock.Packages {
		for _, archive := range pinned.Archives {
			if err := archive.check(); err != nil {
				return nil, diag.New(diag.BadStoredFile, "The lock file %s is damaged at %s: %v.", file, name, err).
					WithFix(again)
			}
		}
	}
	return lock, nil
}
