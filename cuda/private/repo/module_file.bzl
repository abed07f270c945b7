"""Parses the user's MODULE.bazel or WORKSPACE for facts that Bazel does not give to repository rules."""

_MAX_INCLUDED_FILES = 1000  # Starlark has no while loop.

_DEPTH_CHANGES = {"(": 1, ")": -1, "[": 1, "]": -1, "{": 1, "}": -1}

def _end_of_string(text, start, quote):
    is_escaped = False
    for i in range(start, len(text)):
        if not is_escaped and text[i:i + len(quote)] == quote:
            return i
        is_escaped = not is_escaped and text[i] == "\\"
    return len(text)

def _end_of_word(text, start):
    for i in range(start, len(text)):
        if not text[i].isalnum() and text[i] != "_":
            return i
    return len(text)

def tokens_of(text):
    """Splits Starlark source into tokens, and drops comments.

    Args:
      text: The text of a file that Bazel has parsed, so it is known to be valid.

    Returns:
      A list of words, punctuation and strings. The token of a string is a double quote followed by the content.
    """
    tokens, end = [], 0
    for i, character in enumerate(text.elems()):
        if i < end or character in " \t\r\n\\":
            continue
        if character == "#":
            end = text.find("\n", i) + 1 or len(text)
        elif character in "\"'":
            quote = character * 3 if text[i:i + 3] == character * 3 else character
            close = _end_of_string(text, i + len(quote), quote)
            tokens.append("\"" + text[i + len(quote):close])
            end = close + len(quote)
        else:
            end = max(_end_of_word(text, i), i + (2 if text[i:i + 2] == "==" else 1))
            tokens.append(text[i:end])
    return tokens

def _arguments(tokens, opening):
    """Returns the tokens of a call whose "(" is at `opening`, without nested ones, and the index after the call."""
    within, depth = [], 0
    for i in range(opening, len(tokens)):
        depth += _DEPTH_CHANGES.get(tokens[i], 0)
        if depth == 0:
            return within, i + 1
        if depth == 1:
            within.append(tokens[i])
    return within, len(tokens)

def _keywords(tokens):
    """Returns a (name, first token of the value) pair for each `name = value`."""
    return [(name, value) for name, sign, value in zip(tokens, tokens[1:], tokens[2:]) if sign == "="]

def _cuda_extension_spans(tokens):
    """Finds the expressions that are the extension `cuda`: its use_extension calls, and variables assigned from them.

    Returns {index of the first token: index after the last token}.
    """
    spans, variables = {}, []
    for i, token in enumerate(tokens):
        arguments, end = _arguments(tokens, i + 1) if token == "use_extension" else ([], i + 1)
        if "\"cuda" in arguments and tokens[i - 1] == "=":
            variables.append(tokens[i - 2])
        if "\"cuda" in arguments or token in variables:
            spans[i] = end
    return spans

def _root_module_files(repository_ctx):
    """Returns the tokens of MODULE.bazel and of each file that it includes, and watches those files."""
    pending, files = ["MODULE.bazel"], []
    for _ in range(_MAX_INCLUDED_FILES):
        if not pending:
            break
        tokens = tokens_of(repository_ctx.read(repository_ctx.workspace_root.get_child(pending.pop()), watch = "yes"))
        files.append(tokens)
        for i, token in enumerate(tokens):
            if token == "include" and tokens[i + 1:i + 2] == ["("]:
                labels = [each for each in _arguments(tokens, i + 1)[0] if each.startswith("\"//")]
                pending += [label.lstrip("\"/:").replace(":", "/") for label in labels]
    return files

def attributes_written_in_tag(repository_ctx):
    """Returns the names of the attributes that the root module's `cuda.configure` tag sets.

    Bazel cannot tell: a tag's boolean attribute is False both when it is set to False and when it is left out.

    Args:
      repository_ctx: The rule's context.

    Returns:
      A list of names.
    """
    names = []
    for tokens in _root_module_files(repository_ctx):
        for end in _cuda_extension_spans(tokens).values():
            if tokens[end:end + 3] == [".", "configure", "("]:
                names += [name for name, value in _keywords(_arguments(tokens, end + 2)[0]) if value != "None"]
    return names

def _has_declaration(tokens, repository):
    return any([name in ["name", "repo_name"] and value == "\"" + repository for name, value in _keywords(tokens)])

def workspace_file_declares(repository_ctx, repository):
    """Returns whether the WORKSPACE file itself, rather than a macro, declares a repository of that name."""
    files = [repository_ctx.workspace_root.get_child("WORKSPACE" + suffix) for suffix in ["", ".bazel", ".bzlmod"]]
    texts = [repository_ctx.read(file, watch = "yes") for file in files if file.exists and not file.is_dir]
    return any([_has_declaration(tokens_of(text), repository) for text in texts])

def imported_from_elsewhere(repository_ctx, repository):
    """Checks whether the root module takes a repository from anywhere but the extension `cuda`.

    Args:
      repository_ctx: The rule's context.
      repository: A name such as "cuda_cccl".

    Returns:
      The root module's name for that other repository, or None.
    """
    for tokens in _root_module_files(repository_ctx):
        if _has_declaration(tokens, repository):
            return repository
        spans = _cuda_extension_spans(tokens)
        for i, token in enumerate(tokens):
            if token in ["override_repo", "use_repo"] and i + 2 not in spans:
                arguments = _arguments(tokens, i + 1)[0]
                renamed = dict(_keywords(arguments))
                if token == "override_repo" and repository in renamed:
                    return renamed[repository][1:]
                is_positional = (",", "\"" + repository) in zip(arguments, arguments[1:])
                if token == "use_repo" and (is_positional or repository in renamed):
                    return repository
    return None
