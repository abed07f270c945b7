package driver

import (
	"path"
	"strings"
	"unicode"
)

// longestWindowsCommand leaves room below CreateProcess's 32,767 characters for the program's name and for quoting.
const longestWindowsCommand = 16_000

// windowsWords reads a response file by the rules of Microsoft's C runtime. It also takes a
// backslash before a blank outside quotes as an escape, which is how Bazel 6 and earlier write one.
func windowsWords(text string) []string {
	var words []string
	var word strings.Builder
	text = strings.TrimPrefix(text, "\ufeff")
	inWord, quoted := false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			run := len(text[i:]) - len(strings.TrimLeft(text[i:], `\`))
			next := text[i+run : min(i+run+1, len(text))]
			if i += run - 1; next == `"` || next == " " && !quoted && run%2 == 1 {
				word.WriteString(strings.Repeat(`\`, run/2))
				if run%2 == 1 {
					word.WriteString(next)
					i++
				}
			} else {
				word.WriteString(strings.Repeat(`\`, run))
			}
			inWord = true
		case c == '"':
			quoted, inWord = !quoted, true
		case !quoted && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words, inWord = append(words, word.String()), false
				word.Reset()
			}
		default:
			word.WriteByte(c)
			inWord = true
		}
	}
	if inWord {
		words = append(words, word.String())
	}
	return words
}

// windowsResponse is the inverse of windowsWords.
func windowsResponse(args []string) string {
	var text strings.Builder
	for _, arg := range args {
		text.WriteByte('"')
		backslashes := 0
		for _, c := range []byte(arg) {
			if c == '"' {
				text.WriteString(strings.Repeat(`\`, backslashes+1))
			}
			if backslashes++; c != '\\' {
				backslashes = 0
			}
			text.WriteByte(c)
		}
		text.WriteString(strings.Repeat(`\`, backslashes) + "\"\r\n")
	}
	return text.String()
}

// forCl marks a response file as UTF-8 where that matters; cl.exe would assume the system's code page.
func forCl(args []string) string {
	text := windowsResponse(args)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return "\ufeff" + text
	}
	return text
}

// splitCl groups a command line of cl.exe, naming its options as gcc does where the request reads them.
func splitCl(args []string) []option {
	names := [][2]string{{"Fo", "-o"}, {"FI", "-include"}, {"D", "-D"}, {"U", "-U"}, {"I", "-I"}, {"external:I", "-isystem"}}
	var options []option
	for len(args) > 0 {
		o := split(args[:min(2, len(args))])[0]
		if taken, _ := new(request).takeCUDA(o); !taken {
			arg := args[0]
			o = option{name: "-" + strings.TrimLeft(arg, "/-"), raw: args[:1]}
			if !hasAnyPrefix(arg, "/", "-") {
				o.name, o.value = "", strings.ReplaceAll(arg, `\`, "/")
			}
			for _, name := range names {
				if value, ok := strings.CutPrefix(o.name, "-"+name[0]); ok {
					if o.name, o.value = name[1], value; value == "" && len(args) > 1 {
						o.value, o.raw = args[1], args[:2]
					}
					break
				}
			}
			if o.name == "-o" {
				o.value = strings.ReplaceAll(o.value, `\`, "/")
			}
		}
		options, args = append(options, o), args[len(o.raw):]
	}
	return options
}

// clJob runs cl.exe on the host's share of a command.
func (s Site) clJob(r *request) *Job {
	job := newJob(s.Host.Path, r.output)
	if args := flatten(r.host); totalLength(args) > longestWindowsCommand {
		job.add("@" + job.file(".rsp", forCl(args)))
	} else {
		job.add(args...)
	}
	return job
}

// nvccClSide passes on the flags of cl.exe.
func (s Site) nvccClSide(job *Job, k *kernel) error {
	if k.rdc {
		return refuse("rdc", "cudacc has no device link for Windows.").WithFix("Keep each kernel and the device functions that it calls in one source.")
	}
	if s.nvccHas("--use-local-env") {
		job.add("--use-local-env") // Or nvcc would run vcvars64.bat, over the toolchain's variables.
	}
	var forHost []string
	standard, runtime := "", ""
	for _, o := range k.host {
		switch {
		case o.name == "-include":
			job.add("-include", job.file(".h", includeLine(strings.ReplaceAll(o.value, `\`, "/"))))
		case strings.HasPrefix(o.name, "-std:"):
			standard = strings.TrimPrefix(o.name, "-std:")
		case o.name == "-MDd" || o.name == "-MTd" || o.name == "-MD" || o.name == "-MT":
			runtime = o.name // In sight of nvcc, which otherwise adds its own choice.
		case o.name == "-showIncludes":
			job.Rewrite, job.MergeOutput = func(output string) string { return s.filterIncludes(job, output) }, true
			forHost = append(forHost, o.raw...)
		default:
			forHost = append(forHost, o.raw...)
		}
	}
	if standard == "c++latest" {
		return refuse("/std:c++latest", "nvcc has no such standard.").WithFix("Name one, such as /std:c++20.")
	} else if standard != "" {
		job.add("-std=" + standard)
	}
	if runtime != "" {
		job.add("-Xcompiler", runtime)
	}
	// nvcc runs cl.exe through cmd.exe, whose quoting and 8,191 characters a response file avoids.
	forHost = append(forHost, "/I"+s.root("include"), "/I"+s.Toolkit, "/I.")
	job.add("-Xcompiler", "@"+job.file(".rsp", forCl(forHost)))
	return nil
}

// filterIncludes keeps each header that /showIncludes lists once, and drops those of the toolkit and of
// nvcc's intermediate files, which Bazel would take for undeclared ones.
func (s Site) filterIncludes(job *Job, output string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	for line := range strings.Lines(output) {
		header, isInclude := strings.CutPrefix(line, "Note: including file:")
		name := strings.ToLower(path.Clean(strings.ReplaceAll(strings.TrimSpace(header), `\`, "/")))
		switch {
		case isInclude && (seen[name] || strings.Contains(name, strings.ToLower(s.Toolkit)+"/") || strings.Contains(name, strings.ToLower(job.Scratch)+"/")):
		case !isInclude && !strings.Contains(name, " ") && hasAnySuffix(name, ".cu", ".cc", ".cpp"): // cl.exe names each file that it reads.
		default:
			seen[name] = true
			kept.WriteString(line)
		}
	}
	return kept.String()
}
