package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/repo/cudaplan"
	"cuda_configure/go/internal/settings"
)

func runLock(in *invocation) int {
	in.out = cmp.Or(in.out, "cuda.lock.json")
	s, problems := settings.Read(in.host, in.input)
	manifests, problem := redist.Manifests(s)
	cross, crossProblem := configure.CrossPlatform(s)
	problems = problems.Errors("")
	if len(problems) == 0 {
		problems.Add(problem, crossProblem)
	}
	if len(problems) > 0 {
		return in.fail(problems)
	}
	client := redist.NewClient()
	lock, problem := redist.NewLock(manifests, client.Manifest)
	old, _ := redist.ReadLock(in.out)
	if problem == nil && old != nil {
		problem = lock.Changed(old, in.out)
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	groups := lock.Groups(configure.HostPlatform(in.host), cross, s.Get(settings.Mirrors).Paths)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		for _, download := range groups[name].Downloads {
			problems.Add(client.Check(download, in.verify))
		}
	}
	if len(problems) > 0 {
		return in.fail(problems)
	}
	if err := jsonfile.Write(in.out, lock); err != nil {
		return in.cannotWrite(err)
	}
	return Success
}

// runPins serves the repository rule. Without a lock file or downloaded manifests it prints which to
// download; with either it writes the lock and each group's downloads.
func runPins(in *invocation) int {
	s, problems := settings.Read(in.host, in.input)
	cross, problem := configure.CrossPlatform(s)
	problems = problems.Errors("")
	problems.Add(problem)
	if len(problems) > 0 {
		return in.fail(problems)
	}
	var lock *redist.Lock
	if in.lock != "" {
		lock, problem = redist.ReadLock(in.lock)
		if problem == nil {
			problem = lock.Agrees(s, in.lock)
		}
	} else {
		manifests, unpinned := redist.Manifests(s)
		if unpinned != nil {
			return in.fail(diag.List{unpinned})
		}
		if in.archives == "" {
			return in.print(manifests)
		}
		lock, problem = redist.NewLock(manifests, redist.NewClient().Downloaded(in.archives))
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	files := map[string]any{"lock": lock}
	for name, group := range lock.Groups(configure.HostPlatform(in.host), cross, s.Get(settings.Mirrors).Paths) {
		files[name] = group
	}
	for name, content := range files {
		if err := jsonfile.Write(filepath.Join(in.out, name+".json"), content); err != nil {
			return in.cannotWrite(err)
		}
	}
	return in.print([]redist.Manifest{})
}

// pinned returns nil, and no problem, for an installed toolkit.
func (in *invocation) pinned() (*configure.Pinned, *diag.Diagnostic) {
	if in.lock == "" {
		return nil, nil
	}
	lock, problem := redist.ReadLock(in.lock)
	return &configure.Pinned{Lock: lock, Archives: in.archives, CrossArchives: in.crossArchives}, problem
}

// runLibrary plans the repository of one pinned library.
func runLibrary(in *invocation) int {
	pinned, problem := in.pinned()
	name, cross := strings.CutSuffix(in.library, redist.CrossSuffix)
	if problem == nil && (pinned == nil || !slices.Contains(redist.Libraries(), catalog.Named(name))) {
		problem = diag.New(diag.BadSetting, "--library needs --lock, and the name of a library that can be pinned.")
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	platform := configure.HostPlatform(in.host)
	if cross {
		platform = redist.Server
	}
	c := configure.RunLibrary(in.host, pinned, name, platform)
	return in.write(cudaplan.Library(c, name, in.repository), false)
}

func (in *invocation) cannotWrite(err error) int {
	fmt.Fprintf(in.Stderr, "cudaconf: cannot write %s: %v\n", in.out, err)
	return Misconfigured
}
