package redist

// This file reads and writes lock files.

import (
	"encoding/json"
	"errors"
	"fmt"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
)

const lockFormat = 2

// releaseKey returns a lock file's key for a product's version, such as cuda_version or cudnn_version.
func releaseKey(name string) string { return name + "_version" }

// MarshalJSON writes the format, the release of each pinned product, and then the packages.
func (l *Lock) MarshalJSON() ([]byte, error) {
	packages, err := json.Marshal(l.Packages)
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, `{"format":%d,%q:%q,`, l.Format, releaseKey(cudaProduct), l.Cuda)
	for _, row := range AddOns() {
		if l.AddOns[row.Name] != nil {
			text = fmt.Appendf(text, "%q:%q,", releaseKey(row.Name), l.AddOns[row.Name])
		}
	}
	return fmt.Appendf(text, `"packages":%s}`, packages), nil
}

// UnmarshalJSON reads what MarshalJSON writes. It ignores products that the catalog does not have.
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
	for _, row := range AddOns() {
		var release version.V
		if err := read(releaseKey(row.Name), &release); err != nil {
			return err
		}
		if release != nil {
			l.AddOns[row.Name] = release
		}
	}
	return errors.Join(read("format", &l.Format), read(releaseKey(cudaProduct), &l.Cuda), read("packages", &l.Packages))
}

// ReadLock reads a lock file of any format. Format 1 is a subset of format 2: it has fewer packages, and no URLs.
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
	_, incomplete := firstMissing(lock.Packages, requiredPackages)
	if lock.Cuda == nil || incomplete {
		return nil, diag.New(diag.BadStoredFile, "The lock file %s lacks CUDA's version, runtime or compiler.", file).
			WithFix(again)
	}
	for name, pinned := range lock.Packages {
		if err := pinned.clean(); err != nil {
			return nil, diag.New(diag.BadStoredFile, "The lock file %s is damaged at %s: %v.", file, name, err).
				WithFix(again)
		}
	}
	return lock, nil
}
