package cudaconf

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/cudaplan"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// pinSettings reads the settings, and the platform of cross builds.
func (in *invocation) pinSettings() (s *settings.Settings, cross string, problems diag.List) {
	s, problems = settings.Read(in.Machine, in.Input.Restored(in.Environ))
	problems = problems.Errors("")
	if mirrors := s.Get(settings.Mirrors); mirrors.IsSet() && len(mirrors.Addresses) == 0 {
		// Without this error, the download would go to NVIDIA's server in place of the mirrors.
		problems.Add(diag.New(diag.BadSetting, "The settings file withholds %s.", mirrors.Source).
			WithFix("Run this command without --settings."))
	}
	cross, problem := configure.CrossPlatform(s)
	problems.Add(problem)
	return s, cross, problems
}

func runLock(in *invocation) int {
	in.out = cmp.Or(in.out, "cuda.lock.json")
	s, cross, problems := in.pinSettings()
	if len(problems) > 0 {
		return in.fail(problems)
	}
	client := redist.NewClient(s)
	client.Progress = in.Stderr
	lock, problem := redist.NewLock(s, client.Manifest, redist.AddOns())
	old, unreadable := redist.ReadLock(in.out)
	if problem == nil && old != nil {
		problem = lock.CompareChecksums(old, in.out)
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	native := configure.HostPlatform(in.Machine)
	problems = slices.Concat(lock.UnusedPins(s), lock.Check(client, s, native, cross, in.verify))
	if unreadable != nil && in.Machine.IsFile(in.out) {
		unreadable.Severity = diag.Warning
		problems.Add(unreadable.WithFix("It is being replaced, so compare the new checksums with the old yourself."))
	}
	in.printProblems(problems)
	if len(problems.Errors("")) > 0 {
		return Misconfigured
	}
	if err := jsonfile.Write(in.out, lock); err != nil {
		return in.cannotWrite(err)
	}
	return Success
}

// runPins is for the repository rules. If a manifest is missing, it prints that manifest's URLs for Bazel to download.
// Otherwise it writes the lock and each group's downloads, and prints null. The only add-on it resolves is --library.
func runPins(in *invocation) int {
	s, cross, problems := in.pinSettings()
	if len(problems) > 0 {
		return in.fail(problems)
	}
	var lock *redist.Lock
	var problem *diag.Diagnostic
	source := &redist.BazelDownloader{Dir: in.Archives, Checksums: in.manifestChecksums}
	if in.LockFile == "" {
		lock, problem = redist.NewLock(s, source.Manifest, []*catalog.Component{catalog.Named(in.library)})
	} else if lock, problem = redist.ReadLock(in.LockFile); problem == nil {
		problem = lock.ApplySettings(s, in.LockFile)
	}
	if source.Pending != nil {
		return in.print(source.Pending)
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	files := map[string]any{"lock": lock}
	for name, group := range lock.Groups(s, configure.HostPlatform(in.Machine), cross) {
		files[name] = group
	}
	for name, content := range files {
		if err := jsonfile.Write(filepath.Join(in.out, name+".json"), content); err != nil {
			return in.cannotWrite(err)
		}
	}
	return in.print(nil)
}

// runLogins is for the repository rules. It prints the Authorization header of each URL, for Bazel to send.
func runLogins(in *invocation) int {
	s, _, problems := in.pinSettings()
	if len(problems) > 0 {
		return in.fail(problems)
	}
	return in.print(redist.NewLogins(s).AuthorizationHeaders(in.args))
}

// runLibrary plans the repository of one pinned library.
func runLibrary(in *invocation) int {
	pinned, problem := configure.ReadPinned(in.LockFile, in.Archives, in.CrossArchives)
	name := strings.TrimSuffix(in.library, redist.CrossSuffix)
	if problem == nil && (pinned == nil || !slices.Contains(redist.Libraries(), catalog.Named(name))) {
		problem = diag.New(diag.BadSetting, "--library needs --lock, and the name of a library that can be pinned.")
	}
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	c := configure.RunLibrary(in.Machine, pinned, name, cmp.Or(in.platform, configure.HostPlatform(in.Machine)))
	return in.write(cudaplan.Library(c, name, in.DeclaredName), false)
}

func (in *invocation) cannotWrite(err error) int {
	fmt.Fprintf(in.Stderr, "cudaconf: cannot write %s: %v\n", in.out, err)
	return Misconfigured
}
