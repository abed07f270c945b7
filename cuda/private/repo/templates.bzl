"""Fills templates, and writes them into a repository."""

load("//cuda/private/util:labels.bzl", "repository_of")
load(":generated.bzl", "BYTE_ORDER_MARK")
load(":machine.bzl", "tracked")

TEMPLATES_ATTRIBUTE = attr.label_keyed_string_dict(
    allow_files = True,
    doc = "The user's templates, each with the paths that it is written to, one to a line.",
)

_USERS_TEMPLATES = "users_templates.json"

_CLOSERS = {"<": ">", "{": "}"}

_KEY_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

def by_label(templates):
    """Turns {path: label} into the value of TEMPLATES_ATTRIBUTE.

    Args:
      templates: What the user wrote.

    Returns:
      A dictionary from label to paths.
    """
    paths = {}
    for path, label in templates.items():
        paths.setdefault(label, []).append(path)
    return {label: "\n".join(its_paths) for label, its_paths in paths.items()}

def _read_key(piece, substitutions):
    """Returns the key at the start of what follows a %, as it is written there. It is empty for plain text."""
    closer = _CLOSERS.get(piece[:1])
    if not closer:
        return ""
    inner, closed, _ = piece[1:].partition("\n")[0].partition(closer)
    if closed and "\"" not in inner and "'" not in inner:
        return piece[0] + inner + closer

    # A quote or a missing closer is a sign of code, unless a known key comes first.
    start = inner.lstrip(" \"'")
    word = start[:len(start) - len(start.lstrip(_KEY_CHARACTERS))]
    is_dictionary = start[len(word):].lstrip("\"'").startswith(":")
    return piece[0] + inner + closed if "%{" + word + "}" in substitutions and not is_dictionary else ""

def fill(template, text, substitutions):
    """Replaces each %{key} and %<key> in one pass, so that a value is never taken for a key.

    Args:
      template: The template's name, for messages.
      text: Its content. %%{ and %%< stand for %{ and %<.
      substitutions: Values by "%{key}".

    Returns:
      The filled text, with Unix line ends.
    """
    if text.startswith(BYTE_ORDER_MARK):
        text = text[len(BYTE_ORDER_MARK):]
    if "\0" in text:
        fail("error[bad-template]: {} is not UTF-8 text.\n  Fix: Save it as UTF-8.".format(template))
    pieces = text.replace("\r\n", "\n").split("%")
    filled = [pieces[0]]
    for i, piece in enumerate(pieces[1:]):
        written = _read_key(piece, substitutions)
        key = "%{" + written[1:-1].strip() + "}"
        if not written:
            filled.append("%" + piece)
        elif i > 0 and pieces[i] == "":
            filled.append(piece)
        elif key in substitutions and written.endswith(_CLOSERS[piece[0]]):
            filled += [substitutions[key], piece[len(written):]]
        else:
            line = "%".join(pieces[:i + 1]).count("\n") + 1
            fail("error[bad-template]: {}, line {}: there is no key %{}.\n".format(template, line, written) +
                 "  Fix: Use one of docs/templates.md, or write %%{} to keep the text as it is.".format(written))
    return "".join(filled)

def rules_support():
    """Returns the files that every generated repository has, by path."""
    return {
        "crosstool/config.bzl": Label("//cuda/private/templates/crosstool:config.bzl.tpl"),
        "crosstool/toolchains.bzl": Label("//cuda/private/templates/crosstool:toolchains.bzl.tpl"),
        "toolchains/BUILD": Label("//cuda/private/templates/root:toolchains.BUILD.tpl"),
    }

def read_templates(repository_ctx, stock):
    """Reads the stock templates and the user's. This can restart the rule, so it precedes slow work.

    Args:
      repository_ctx: The rule's context.
      stock: Labels by the path that they are written to. Those that end in .tpl are filled.

    Returns:
      A list for `write_templates`.
    """
    files = {path: struct(label = label, filled = label.name.endswith(".tpl")) for path, label in stock.items()}
    for label, paths in getattr(repository_ctx.attr, "templates", {}).items():
        for given in paths.split("\n"):
            parts = [part for part in given.strip().replace("\\", "/").split("/") if part not in ["", "."]]
            if not parts or ".." in parts or given.strip().startswith("/") or ":" in given:
                fail("error[bad-template]: templates has the path {}, which is not inside ".format(repr(given)) +
                     "the repository.\n  Fix: Write one such as \"cuda/BUILD\".")
            if parts[-1] == "BUILD.bazel":
                parts[-1] = "BUILD"
            files["/".join(parts)] = struct(label = label, filled = True)
    templates = []
    for path, file in files.items():
        text = repository_ctx.read(tracked(repository_ctx, file.label))
        templates.append(struct(path = path, label = file.label, filled = file.filled, text = text))
    return templates

def identify_templates(repository_ctx, templates):
    """Makes the toolkit's identity cover the user's templates, which may replace files that actions do not declare.

    Args:
      repository_ctx: The rule's context.
      templates: What `read_templates` returned.

    Returns:
      The flags of `cudaconf generate` for that.
    """
    texts = {
        template.path: template.text
        for template in templates
        if template.label in repository_ctx.attr.templates and not template.path.endswith(("BUILD", ".bzl"))
    }
    if not texts:
        return []
    write(repository_ctx, _USERS_TEMPLATES, json.encode(texts))
    return ["--templates", _USERS_TEMPLATES]

def _check_inside(repository_ctx, template):
    """Refuses a path that leads, through a linked directory, into the user's toolkit."""
    root, dir = str(repository_ctx.path(".").realpath), repository_ctx.path(template.path).dirname
    for _ in template.path.split("/"):
        dir = dir if dir.exists else dir.dirname
    if not (str(dir.realpath) + "/").startswith(root + "/"):
        fail("error[bad-template]: {} would be written into {}, ".format(template.label, dir.realpath) +
             "which is the toolkit's.\n  Fix: Choose another path.")

def write_templates(repository_ctx, templates, substitutions):
    """Writes what `read_templates` returned.

    Args:
      repository_ctx: The rule's context.
      templates: The list.
      substitutions: Values by "%{key}".
    """
    substitutions = dict(substitutions, **{"%{cuda_configure}": repository_of(Label("//:BUILD.bazel"))})
    for template in templates:
        if template.label in getattr(repository_ctx.attr, "templates", {}):
            _check_inside(repository_ctx, template)
            repository_ctx.delete(template.path)
        text = fill(template.label, template.text, substitutions) if template.filled else template.text
        write(repository_ctx, template.path, text)

def write(repository_ctx, path, text):
    """Writes a file with the bytes that were read or printed."""
    repository_ctx.file(path, text, executable = False, legacy_utf8 = False)
