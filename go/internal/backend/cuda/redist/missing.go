package redist

// This file explains why a library is not part of a pinned toolkit.

import (
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// LibraryVersion returns the version of a pinned library, or why the pinned toolkit lacks it.
func (l *Lock) LibraryVersion(
	s *settings.Settings, row *catalog.Component, platform string,
) (version.V, *diag.Diagnostic) {
	if l.isManifestUnread(row) {
		return l.AddOns[row.Name].First(3), nil
	}
	if _, ok := l.Archive(row.Archive, platform); ok {
		return l.Packages[row.Archive].Version.First(3), nil
	}
	return nil, l.explainMissing(s, row, platform)
}

// explainMissing says why the lock has no archive of a library. platform is "" for an Arm group without a cross build.
func (l *Lock) explainMissing(s *settings.Settings, row *catalog.Component, platform string) *diag.Diagnostic {
	_, isListed := l.Packages[row.Archive]
	switch {
	case platform == "":
		return diag.New(diag.ComponentNotFound, "%s for Arm is pinned only for cross builds.", row.Title).
			WithFix("Set %s.", settings.CrossTarget.Name)
	case row.Product != "" && !isListed:
		return l.explainNotPinned(s, row)
	case row.Product != "":
		return l.explainNotListed(row.Title, row.Archive, platform).
			WithFix("Pin a release that has it, or add an archive for %s to %s.", platform, archivesSetting())
	case row.Archive != "":
		return l.explainNotListed(row.Title, row.Archive, platform)
	}
	problem := diag.New(diag.ComponentNotFound, "%s cannot be pinned.", row.Title)
	if len(row.PathSettings) == 0 {
		return problem.WithFix("Install it, and use an installed toolkit in place of the pinned one.")
	}
	return problem.WithFix("Install it, and set %s.", row.PathSettings[0])
}

func archivesSetting() string {
	return "the attribute " + settings.PinnedArchives.Attribute + " or " + settings.PinnedArchives.Name
}

func (l *Lock) explainNotPinned(s *settings.Settings, row *catalog.Component) *diag.Diagnostic {
	wanted := s.GetNamed(row.PinSetting)
	problem := diag.New(diag.ComponentNotFound, "CUDA is pinned and %s is not.", row.Title)
	switch {
	case row.LacksManifests:
		if wanted.IsSet() {
			const format = "%s has no archive for CUDA %d, and NVIDIA lists %s in no manifest."
			problem = diag.New(diag.ComponentNotFound, format, wanted, l.Cuda.Major(), row.Title)
		}
		const fix = "Add %s to %s. Or install it, and set %s."
		return problem.WithFix(fix, entrySyntax(row.Name), archivesSetting(), row.PathSettings[0])
	case wanted.IsSet():
		return diag.New(diag.StaleLock, "%s, but the lock file has no such pin.", wanted).WithFix(writeAgain + ".")
	}
	return problem.WithFix("Set %s, or the attribute %s.", row.PinSetting, settings.Named(row.PinSetting).Attribute)
}

func (l *Lock) explainNotListed(title, name, platform string) *diag.Diagnostic {
	if _, isListed := l.Packages[name]; !isListed && l.Format < lockFormat {
		return diag.New(diag.ComponentNotFound, "The lock file has no %s for CUDA %s.", title, l.Cuda).
			Because("Its format is older than this release's, which locks more packages.").
			WithFix("%s, or pin a release that has it.", writeAgain)
	}
	return diag.New(diag.ComponentNotFound, "The manifests have no %s for CUDA %s on %s.", title, l.Cuda, platform).
		WithFix("Pin a release that has it.")
}

// UnusedPins warns of each add-on whose version is set, but which the lock does not have.
func (l *Lock) UnusedPins(s *settings.Settings) diag.List {
	var warnings diag.List
	for _, row := range AddOns() {
		if s.GetNamed(row.PinSetting).IsSet() && l.AddOns[row.Name] == nil {
			problem := l.explainNotPinned(s, row)
			warnings.Add(diag.New(diag.IgnoredSetting, "%s", problem.Message).WithFix("%s", problem.Fix))
		}
	}
	return warnings
}
