"""Reads the stock templates and the user's, replaces their %{key}s, and writes the results into a repository."""

load("//cuda/private/util:labels.bzl", "repository_of")
load(":generated.bzl", "BYTE_ORDER_MARK")
load(":machine.bzl", "tracked")

TEMPLATES_ATTRIBUTE = attr.label_keyed_string_dict(
    allow_files = True,
    doc = "The user's templates, each with the paths that it is written to, one to a line.",
)

_USERS_TEMPLATES = "users_templates.json"

_THIS_REPOSITORY = repository_of(Label("//:BUILD.bazel"))

_CLOSERS = {"<": ">", "{": "}"}

_KEY_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

def by_label(templates):
    """Turns {path: label} into the value of TEMPLATES_ATTRIBUTE.

    Args:
      templates: The user's `templates` argument.

    Returns:
      A dictionary from label to paths.
    """
    paths = {}
    for path, label in templates.items():
        paths.setdefault(label, []).append(path)
    return {label: "\n".join(label_paths) for label, label_paths in paths.items()}

def _read_key(piece, substitutions):
    """Returns the {key} or <key> that starts `piece`, the text after a %. Returns "" if the % is plain text."""
    closer = _CLOSERS.get(piece[:1])
    if not closer:
        return ""
    inner, closed, _ = piece[1:].partition("\n")[0].partition(closer)
    if closed and "\"" not in inner and "'" not in inner:
        return piece[0] + inner + closer

    # A quote or a missing bracket suggests code, such as `x %{"a": 1}`, unless the text starts with a known key.
    start = inner.lstrip(" \"'")
    word = start[:len(start) - len(start.lstrip(_KEY_CHARACTERS))]
    is_dictionary = start[len(word):].lstrip("\"'").startswith(":")
    return piece[0] + inner + closed if "%{" + word + "}" in substitutions and not is_dictionary else ""

def _fill(template, text, substitutions):
    """Replaces each %{key} and %<key> in one pass, so that a value is never taken for a key.

    Args:
      template: The template's name, for messages.
      text: The template's content. %%{ and %%< stand for %{ and %<.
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

def stock_template(name, package = "//cuda/private/templates", **keys):
    """Describes the stock template NAME.tpl for `read_templates`. `keys` are substitutions for this file alone."""
    label = Label("{}:{}.tpl".format(package, name))
    return struct(is_users = False, keys = {"%{" + key + "}": value for key, value in keys.items()}, label = label)

def package_template(name, macro_file = None, has_flags = False):
    """Describes a BUILD file that calls the macro NAME_package, which by default is in packages/NAME.bzl."""
    return stock_template(
        "package_with_flags.BUILD" if has_flags else "package.BUILD",
        macro = name + "_package",
        macro_file = _THIS_REPOSITORY + (macro_file or "//cuda/private/packages:{}.bzl".format(name)),
    )

def _normalize_path(written):
    parts = [part for part in written.strip().replace("\\", "/").split("/") if part not in ["", "."]]
    if not parts or ".." in parts or written.strip().startswith("/") or ":" in written:
        fail("error[bad-template]: templates has the path {}, which is not inside ".format(repr(written)) +
             "the repository.\n  Fix: Write one such as \"cuda/BUILD\".")
    return "/".join(parts[:-1] + ["BUILD" if parts[-1] == "BUILD.bazel" else parts[-1]])

def read_templates(repository_ctx, stock):
    """Reads the stock templates and the user's. Reading can restart the rule, so call this before any slow work.

    Args:
      repository_ctx: The rule's context.
      stock: Results of `stock_template`, by the path that each is written to. A user's template replaces one.

    Returns:
      A list for `write_templates`.
    """
    files = dict(stock)
    for label, paths in getattr(repository_ctx.attr, "templates", {}).items():
        for path in paths.split("\n"):
            files[_normalize_path(path)] = struct(is_users = True, keys = {}, label = label)
    templates = []
    for path, file in files.items():
        text = repository_ctx.read(tracked(repository_ctx, file.label))
        templates.append(struct(file = file, path = path, text = text))
    return templates

def identify_templates(repository_ctx, templates):
    """Adds the user's templates to the toolkit's digest, since they may replace files that actions do not declare.

    Args:
      repository_ctx: The rule's context.
      templates: What `read_templates` returned.

    Returns:
      The flags that give the templates to `cudaconf generate`.
    """
    texts = {
        template.path: template.text
        for template in templates
        if template.file.is_users and not template.path.endswith(("BUILD", ".bzl"))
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
        fail("error[bad-template]: {} would be written into {}, ".format(template.file.label, dir.realpath) +
             "which is the toolkit's.\n  Fix: Choose another path.")

def write_templates(repository_ctx, templates, substitutions = {}, repository_fields = {}):
    """Fills the templates and writes them.

    Args:
      repository_ctx: The rule's context.
      templates: What `read_templates` returned.
      substitutions: Values by "%{key}", for every template.
      repository_fields: The fields of REPOSITORY in //private:repository.bzl.
    """
    public = dict(substitutions, **{"%{cuda_configure}": _THIS_REPOSITORY})
    fields = "".join(["    {} = {},\n".format(name, repr(value)) for name, value in repository_fields.items()])
    for_stock = dict(public, **{"%{repository_fields}": fields})
    for template in templates:
        file = template.file
        if file.is_users:
            _check_inside(repository_ctx, template)
            repository_ctx.delete(template.path)
        keys = public if file.is_users else dict(for_stock, **file.keys)
        write(repository_ctx, template.path, _fill(file.label, template.text, keys))

def write(repository_ctx, path, text):
    """Writes a file. Text that Bazel read from a file or a program keeps its bytes, whatever their encoding."""
    repository_ctx.file(path, text, executable = False, legacy_utf8 = False)
