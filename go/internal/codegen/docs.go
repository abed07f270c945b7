package codegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/cudaplan"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// page returns the start of a generated document: the notice, and then text as prose reads it.
func page(text string) string { return "<!-- " + notice + " -->\n" + prose(text) }

// prose reads ' as a backquote, which a Go raw string cannot hold, and ’ as an apostrophe.
func prose(text string) string { return strings.NewReplacer("'", "`", "’", "'").Replace(text) }

// table returns a Markdown table. The header's cells are separated by " | ".
func table(header string, rows [][]string) string {
	text := "| " + header + " |\n|" + strings.Repeat("---|", len(rows[0])) + "\n"
	for _, row := range rows {
		text += "| " + strings.Join(row, " | ") + " |\n"
	}
	return text
}

// code formats names as a comma-separated list of code spans.
func code(names ...string) string {
	if len(names) == 0 || names[0] == "" {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func diagnosticsPage() string {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(diag.Catalogue)) {
		entry := diag.Catalogue[name]
		rows = append(rows, []string{code(string(name)), string(entry.Severity), entry.Meaning})
	}
	return page(`# Diagnostics

Every message starts with its severity and a name that stays the same across releases, as in
'error[toolkit-not-found]'. It then says what is wrong, which setting caused it, where we looked and what to do.

'bazel run --config=cuda @local_config_cuda//:doctor' shows all problems at once, and works when configuration
has failed. Add '-- --json' for a bug report.

| An error about | Stops |
|---|---|
| a setting, the toolkit, or a path or version that you set | every CUDA build, before anything is compiled |
| nvcc’s host compiler, or clang | the builds that use that compiler |
| an optional library | the targets that depend on it |

With 'keep_cc_toolchain', this machine’s compilers cause no error and no warning, unless you name a clang.
The compiler of your C++ toolchain is checked by one action of the build, before any kernel is compiled.

`) + table("Name | Severity | Meaning", rows)
}

func settingsTable(variables []*settings.Variable) string {
	var rows [][]string
	for _, v := range variables {
		doc := v.Doc
		if v.OnByAnyName {
			doc += " So does any of " + code(v.Aliases...) + "."
		} else if len(v.Aliases) > 0 {
			doc += " " + code(v.Aliases...) + " means the same, and takes precedence."
		}
		if v.Fallback != "" {
			doc += " " + code(v.Fallback) + " is used if neither is set."
		}
		rows = append(rows, []string{code(v.Name), code(v.Attribute), doc, v.ValueFormat(), v.Default})
	}
	return table("Variable | Attribute | Meaning | Format | Default", rows)
}

func settingsPage() string {
	cuda := registry.Default.Describe()
	return page(`# Settings

Only 'TF_NEED_CUDA', or its attribute 'enabled', is required.

Set a variable with '--repo_env' in '.bazelrc' or in the shell; '--action_env' also
works before Bazel 9. Set an attribute on 'cuda_configure(...)', or under Bzlmod on the root module’s
'cuda.configure(...)' tag. A variable overrides its attribute, and changing either refetches. An attribute that is
'False' switches off what would be on by default.

`) + settingsTable(cuda.Settings) + prose(`
These attributes have no variable:

| Attribute | Meaning |
|---|---|
| 'templates' | [Your own templates](templates.md). |
| 'go_sdk' | A file at the root of the Go SDK that compiles a helper pinned by source, such as '"@go_sdk//:ROOT"'. |
| 'lock_file' | The label of a file from 'cudaconf lock'. It [pins](teams.md) the toolkit without the manifests. |
| 'ml_toolchain' | '"@rules_ml_toolchain"', [whose flags then count](xla.md). WORKSPACE finds an earlier one. |
| 'root', 'os' | In WORKSPACE: configure for a tree, as '--root' and '--os' do. The result can be analysed, not built. |

These are read as further hints. For the toolkit: `) + code(cuda.Hints...) +
		" and `CUDA_PATH_V*`.\nFor cuDNN and the other add-ons: " + code(settings.AddOnHints...) + prose(fmt.Sprintf(`.

## How values are read

- Blanks and quotes around a value are dropped, and an empty value is an unset one. A value may have %d KiB.
- A switch is on for %s, and off for %s, in any case.
- Paths are separated by commas, semicolons or, except on Windows, colons. Text that exists as a whole is one path.
  '~' and '$HOME' are expanded, and a relative path starts at the workspace. A path into an install, such as its 'bin'
  or 'lib64', stands for the install.
- Versions compare as numbers, on the parts that both sides have: '12' and '12.9.1' both match CUDA 12.9,
  and '1' does not.

## Compute capabilities

Entries are separated by commas, semicolons or blanks, in any letter case. Each is one of
%s.

| Written | Compiled for |
|---|---|
| 'sm_80,compute_90' | machine code for 80 and 90, PTX for 90 |
| '8.0,9.0' (numbers alone) | machine code for each, PTX for the newest |
| 'sm_75,8.0,9.0' (a mixed list) | a bare number has machine code and PTX, as in TensorFlow |
| '8.0 8.6+PTX' | PTX only where it is marked, as in PyTorch |
| 'native' | machine code for the GPUs that are present when the repository is fetched |
| 'all', 'all-major' | every architecture of the compiler, or its oldest and each x.0; PTX for the newest x.0 |

`, settings.MaxValueSize>>10, switchWords("1", true), switchWords("0", false), capability.Forms)) +
		bazelrcSection() + otherBackendSections()
}

// switchWords lists the values that turn a switch on, or the values that turn it off.
func switchWords(number string, on bool) string {
	words := []string{number}
	for _, word := range slices.Sorted(maps.Keys(settings.SwitchWords)) {
		if settings.SwitchWords[word] == on {
			words = append(words, word)
		}
	}
	return code(words...)
}

func bazelrcSection() string {
	block := func(config []string) string {
		return "```\n" + strings.Join(append(config, bazelrc.UseClang), "\n") + "\n```\n"
	}
	return prose(`## Lines for .bazelrc

With the attributes 'enabled' and 'keep_cc_toolchain', none are needed. To keep your C++ toolchain and switch CUDA on
only with '--config=cuda' or '--config=cuda_clang', set 'keep_cc_toolchain' alone and add:

`) + block(bazelrc.CudaConfigWithKeptToolchain()) + `
To build with the C++ toolchain of cuda_configure, as TensorFlow does:

` + block(bazelrc.CudaConfig(settings.CudaRepository)) + `
[cuda.bazelrc](../cuda.bazelrc) has those and the other configs. The doctor prints the lines for your repository's
name and your settings.
`
}

func otherBackendSections() string {
	const format = `
## %[1]s

The settings of ['%[2]s_configure'](%[2]s.md) are read in the same way. Its hints are %[3]s.

`
	text := ""
	for _, other := range registry.Others {
		about := other.Describe()
		text += prose(fmt.Sprintf(format, about.Title, about.Name, code(about.Hints...)))
		text += settingsTable(about.Settings)
	}
	return text
}

func templatesPage() string {
	var rows [][]string
	for _, key := range cudaplan.Keys {
		rows = append(rows, []string{code("%{" + key.Name + "}"), key.Doc})
	}
	return page(`# Your own templates

'''starlark
cuda_configure(name = "local_config_cuda", templates = {"cuda/BUILD": "//my:BUILD.tpl"})
'''

Each template replaces the file at its path in the repository, or adds one. It is filled with CUDA on and off. Write it
as for TensorFlow, with the keys below. The stock templates and the generated 'private' package are not an interface.

- '%{key}' and '%<key>' are both replaced. An unknown key, or a known one that is not closed, is an error; write
  '%%{name}' for the text '%{name}'.
- Templates are UTF-8. A byte order mark and CRLF line ends are accepted.
- In the 'cuda' package the toolkit is at 'bin', 'include', 'lib' and 'nvvm', and again below 'cuda/'. So
  'srcs = ["lib/%{cudart_lib}"]' and 'srcs = ["cuda/lib/%{cudart_lib}"]' both work.
- The macros of 'build_defs.bzl' expect a 'cuda/BUILD' to define 'cudart', 'using_nvcc', 'using_clang'
  and 'using_clang_opt'. [The rules](rules.md) expect 'cudart' and 'cudadevrt'.

'cudaconf substitutions' prints the values for your machine.

`) + table("Key | Value", rows)
}

func librariesPage() string {
	var rows [][]string
	for _, row := range catalog.Components {
		if row.PartOf == "npp" {
			continue
		}
		var needs, opens []string
		for _, name := range row.Needs {
			needs = append(needs, catalog.Named(name).TargetName())
		}
		opens = append(opens, row.Opens...)
		if len(row.Plugins) > 0 {
			opens = append(opens, "lib"+row.Plugins[len(row.Plugins)-1])
		}
		opens = append(opens, row.Modules...)
		headers := row.HeaderOwner().Name + "_headers"
		if row.Form == catalog.CarriedDriver {
			headers = ""
		}
		rows = append(rows, []string{code(row.TargetName()), row.Title, code(headers), code(needs...), code(opens...)})
	}
	return page(`# Libraries

The targets of '@local_config_cuda//cuda'. Each library provides its headers, links the libraries that it needs,
and adds the libraries that it opens at run time to the program’s runfiles. It links the libraries in the table, and
any other CUDA library that its shared object depends on.

Every target exists on every machine. A library that is not installed fails when it is built, and says why. With
CUDA off, all targets are empty.

'cuda_driver' and 'nvml' link a stub, and programs get the real library from the machine’s driver.

`) + table("Target | Library | Headers alone | Also links | Opens at run time", rows) + prose(`
A program that calls NVSHMEM from its kernels needs 'rdc = True' and 'nvshmem_device'. 'nvshmem_bitcode' is a file, for
'data'.

## The forward-compatibility driver

NVIDIA’s 'cuda-compat' lets a data-centre GPU with an older kernel driver run a newer CUDA. It is used only on request:
depend on 'cuda_compat', or build with '--@local_config_cuda//driver:forward_compatibility', which adds it to the
runtime and to 'cuda_driver'. A bundle then has it too.

The driver is looked for in the toolkit’s 'compat' directory or conda’s 'cuda-compat', and is never the machine’s own.
A pinned toolkit downloads it. 'cuInit' returns 803 if the kernel driver does not fit it, and 804 on a GPU that does
not support it.
`)
}
