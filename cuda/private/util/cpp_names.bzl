"""Checks and makes the names of generated C++."""

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert decltype
default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true
try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
""".replace("\n", " ").split(" ")

# Compilers define these, by themselves or in <cstddef>.
_MACROS = ["NULL", "linux", "unix"]

def identifier_problem(name):
    """Says why a name cannot be declared in C++.

    Args:
      name: The name, without namespaces.

    Returns:
      The reason, or "" if the name is valid.
    """
    if not name.replace("_", "a").isalnum() or name[0].isdigit():
        return "{} is not an identifier".format(repr(name))
    if name in _KEYWORDS:
        return "{} is a keyword".format(repr(name))
    return "{} is a macro".format(repr(name)) if name in _MACROS else ""

def identifier_for(prefix, text):
    """Encodes any text as a unique identifier. Starlark's hash of one character is the character's code."""
    return prefix + "".join([each if each.isalnum() else "_%xx" % hash(each) for each in text.elems()])
