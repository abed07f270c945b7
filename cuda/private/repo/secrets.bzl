"""Keeps logins and tokens in users' URLs out of the files that repository rules write.

A settings file has a placeholder for such a value, and cudaconf gets the real value in an environment variable.
"""

load(":generated.bzl", "PUBLIC_PARAMETERS", "SETTINGS_WITH_URLS", "WITHHELD_PREFIX")

def _may_hold_secret(text):
    """Checks URLs, even malformed ones, for a login or token. go/internal/base/address has the same rule."""
    text = text.replace("sha256=", "").replace("sha256:", "")
    after_ports = [piece.lstrip("0123456789")[:1] for piece in text.split(":")[1:]]
    return any([sign in text for sign in ["@", "?", "="]] + [after not in ["", "/"] for after in after_ports])

def url_may_hold_secret(url):
    """Returns whether a URL could contain a login or token. Query parameters in PUBLIC_PARAMETERS are allowed.

    Args:
      url: One URL, as the user wrote it.

    Returns:
      True or False.
    """
    if url.startswith("file:///"):
        return False
    address, _, query = url.partition("?")
    names = [parameter.partition("=")[0] for parameter in query.split("&") if parameter]
    return _may_hold_secret(address) or any([name not in PUBLIC_PARAMETERS for name in names])

def is_secret(name, text):
    """Returns whether the value of a variable or attribute must not be stored or shown."""
    scheme, is_url, _ = text.strip(" \t\"'").partition("://")
    return (name in SETTINGS_WITH_URLS or bool(is_url) and scheme.isalpha()) and _may_hold_secret(text)

def secret_attributes(attributes):
    """Returns {name: text} for the URL attributes that may contain a secret, which the settings file leaves out."""
    texts = {name: "\n".join(value) for name, value in attributes.items() if name in SETTINGS_WITH_URLS and value}
    return {name: text for name, text in texts.items() if is_secret(name, text)}

def _escape(byte):
    code, digits = hash(byte), "0123456789abcdef"  # The hash of one byte is its code.
    return byte if code < 128 and byte != "%" else "%" + digits[code // 16 % 16] + digits[code % 16]

def _as_ascii(text):
    """Percent-encodes non-ASCII bytes, which Bazel 7 garbles in a program's environment."""
    return "".join([_escape(byte) for byte in text.elems()])

def secret_environment(repository_ctx):
    """Returns the environment variables that give cudaconf the values left out of its settings file.

    Args:
      repository_ctx: The context of a rule whose attribute `secrets` is from `secret_attributes`.

    Returns:
      A dictionary for `execute`.
    """
    texts = {name: text for name, text in repository_ctx.os.environ.items() if name in SETTINGS_WITH_URLS}
    texts.update(repository_ctx.attr.secrets)
    return {WITHHELD_PREFIX + name: _as_ascii(text) for name, text in texts.items()}
