"""The public declarations of the headers, with their comments, as tree-sitter parses them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

# tree-sitter expands no macros, so these rewrite them first. They keep the line numbers.
REWRITES = [
    (r"^#define(.*\\\n)*.*|^#.*", ""),
    (r"^TENFOLD_FOURIER\((\w+),.*", r"template <expression X> auto \1(X x, option... options);"),
    (r"^TENFOLD_COMPOUND\((.+)\)", r"auto operator\1=(destination a, operand b);"),
    (r"^TENFOLD_(ADVICE|REFUSE|WITHOUT_POLICY)\((.*[^)\n]\n|.*\(\n)*.*\)$", ""),
    (r"::inline TENFOLD_ABI", ""),
    (r"\bTENFOLD_(?!ABI\b)[A-Z_]+\b(?!\()|\[\[[\w:, ()]*\]\]|__attribute__\(\(.*\)\)", ""),
]

# What a signature calls the concepts. docs/reference.md explains these words.
KINDS = {
    "axes_like": "axes",
    "axis_like": "axis",
    "borrowed": "stored",
    "coefficient_list": "operand",
    "contiguous_source": "range",
    "std::copy_constructible": "function",
    "epsilon": "double",
    "execution_policy": "policy",
    "extent_like": "integer",
    "host_policy": "policy",
    "index_tensor": "expression",
    "local_policy": "policy",
    "managed_tensor": "DLManagedTensorVersioned*",
    "matrices": "expression",
    "mdspan_like": "mdspan",
    "operand_like": "operand",
    "operands": "operand",
    "operands_with_axes": "operand",
    "order_options": "option",
    "real_argument": "number",
    "reduction_option": "option",
    "right_side": "expression",
    "shape_like": "integer",
    "some_axes": "axes",
    "tensor_range": "range",
}
PARSER = Parser(Language(tree_sitter_cpp.language()))


@dataclass
class Declaration:
    """A function, type or constant. With no name, it is a comment that stands alone."""

    line: int
    comment: list[str]
    name: str = ""
    is_function: bool = False
    signatures: list[str] = field(default_factory=list)
    members: list["Declaration"] = field(default_factory=list)


def text(node: Node | None) -> str:
    source = node.text.decode() if node and node.text else ""
    return re.sub(r"\bdetail::(\w+::)*", "", " ".join(source.split()))


def part(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from descendants(child)


def first(node: Node | None, *types: str) -> Node | None:
    return next((n for n in descendants(node) if n.type in types), None) if node else None


@dataclass
class Template:
    """The parameters of a template: each one's default, and the kind of argument that it takes."""

    defaults: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of(node: Node) -> "Template":
        result = Template()
        # To the parser, `concept T = int` looks like a value with a faulty default.
        for each in re.split(r", (?![^<]*>)", part(node, "parameters")[1:-1]):
            declared, _, default = each.partition(" = ")
            kind, _, name = declared.rpartition(" ")
            result.defaults[name] = ("..." if kind.endswith("...") else "") + (
                f" = {default}" if default else ""
            )
            if kind.rstrip(".") not in ("class", "int", "index_t", "std::size_t"):
                result.kinds[name] = re.sub(r"std::same_as<(.*)>|\.\.\.", r"\1", kind)
        clause = text(next((n for n in node.children if n.type == "requires_clause"), None))
        for concept, arguments in re.findall(r"(\w+)<([\w., ]+)>", clause):
            for name in re.findall(r"\w+", arguments) if concept in KINDS else []:
                result.kinds.setdefault(name, concept)
        return result

    def arguments(self, deduced: str = "") -> str:
        """Those that a caller writes, such as <T = double>."""
        names = [n for n in self.defaults if n and not re.search(rf"\b{n}\b", deduced)]
        listed = ", ".join(name + self.defaults[name] for name in names)
        return f"<{listed}>".replace(" = void", "") if names else ""


def parameter(node: Node, template: Template) -> str:
    """Such as `axis = -1`, for `Axis axis = {}` with `axis_like Axis = axes_t<-1>`."""
    declared, given = part(node, "type"), part(node, "default_value")
    declarator = node.child_by_field_name("declarator")
    name, spelling = text(first(declarator, "identifier")), text(declarator)
    if "[" in spelling:
        element = "integer" if declared == "any_integer" else "number"
        return (
            f"{{{{{element}, {element}}}...}} {name}"
            if "[2]" in spelling
            else f"{{{element}...}} {name}"
        )
    kind = template.kinds.get(declared, "function" if name in ("f", "op") else declared)
    kind = KINDS.get(kind, kind).removesuffix(" auto")
    kind = re.sub(r"^std::array<.*Rank>", "std::array", KINDS.get(kind, kind))
    if kind in ("policy", "gpu_policy"):
        return "[policy]"
    if given == "{}" and (
        default := re.search(r"(?:_t<|, )(-?\d+)>", template.defaults.get(declared, ""))
    ):
        given = default[1]
    mark = (
        "..." if "..." in spelling else "*" if spelling.startswith("*") and "*" not in kind else ""
    )
    if not name and (tag := re.fullmatch(r"(\w+)_t(<T>)?", kind)):
        word = "_" if tag[1] == "whole" else tag[1] + (tag[2] or "")
        return f"[{word}]" if given or mark else word
    if name.removesuffix("s" if mark else "") == kind:  # as in `axis axis`
        kind, name = name, ""
    given = "all" if given == "{}" and kind == "axes" else given
    return f"{kind}{mark} {name}".rstrip() + (f" = {given}" if given else "")


def function(node: Node, declarator: Node, template: Template) -> tuple[str, str]:
    name = part(declarator, "declarator")
    listed = declarator.child_by_field_name("parameters")
    assert listed
    parameters = [parameter(each, template) for each in listed.named_children]
    result = part(node, "type")
    if part(node, "declarator").startswith("*"):
        result = f"const {result}*" if f"const {result}*" in text(node) else f"{result}*"
    result = "" if re.match(r"auto|decltype|tensor_under_t|$", result) else f" -> {result}"
    return name, f"{name}{template.arguments(text(listed))}({', '.join(parameters)}){result}"


def declaration(node: Node, scope: str, comment: list[str]) -> Declaration | None:
    line, template = node.start_point.row + 1, Template()
    if node.type == "template_declaration":
        template, node = Template.of(node), node.named_children[-1]
    if node.type == "field_declaration" and not node.child_by_field_name("declarator"):
        return None  # a nested type
    result = Declaration(line, comment)
    if called := first(node.child_by_field_name("declarator"), "function_declarator"):
        if re.search(r"= (delete|default);$|^[^{]*\) -> ", text(node)):
            return None  # the last is a deduction guide
        result.name, signature = function(node, called, template)
        result.is_function, result.signatures = True, [scope + signature]
    elif node.type in ("declaration", "field_declaration"):
        declarators = node.children_by_field_name("declarator")
        names = [text(first(each, "identifier", "field_identifier")) for each in declarators]
        result.name = ", ".join(names)
        result.signatures = [scope + name + template.arguments() for name in names]
    elif node.type in ("alias_declaration", "concept_definition"):
        result.name = part(node, "name")
        result.signatures = [f"{text(node.children[0])} {scope}{result.name}{template.arguments()}"]
    elif node.type.endswith("_specifier") and (body := node.child_by_field_name("body")):
        result.name, keyword = part(node, "name"), text(node.children[0])
        result.signatures = [f"{keyword} {scope}{result.name}{template.arguments()}"]
        result.members = list(walk(body, "", is_public=keyword == "struct"))
    return result if result.name else None


def walk(parent: Node, scope: str, is_public: bool = True) -> Iterator[Declaration]:
    comment: list[str] = []
    last, before = -1, None
    for node in parent.named_children:
        if comment and node.start_point.row > last + 1:
            yield Declaration(last + 1, comment)
            comment = []
        last = node.end_point.row
        if node.type == "comment":
            if text(node).startswith("///<") and before:
                before.comment = [text(node)[5:]]
            elif text(node).startswith("/// ") or text(node) == "///":
                comment.append(text(node)[4:])
            continue
        if node.type == "access_specifier":
            is_public = text(node) == "public"
        elif node.type == "namespace_definition":
            body = node.child_by_field_name("body")
            assert body and node.text
            names = node.text.decode().partition("{")[0].split()[-1].split("::")
            inner = "".join(f"{n}::" for n in names if n not in ("tenfold", "TENFOLD_ABI"))
            if "detail" not in names:
                yield from walk(body, scope + inner)
        elif node.type == "ERROR" or re.match(r"TENFOLD_\w+\(", text(node)):
            raise SyntaxError(f"{node.start_point.row + 1}: this cannot be parsed; see REWRITES")
        elif is_public and parent.type != "translation_unit":
            if before := declaration(node, scope, comment):
                before.name = before.name if scope == "" else scope + before.name
                yield before
        comment = []


def rewritten(source: str, pattern: str, replacement: str) -> str:
    def with_its_lines(found: re.Match[str]) -> str:
        return found.expand(replacement) + "\n" * found[0].count("\n")

    return re.sub(pattern, with_its_lines, source, flags=re.MULTILINE)


def declarations(header: Path) -> list[Declaration]:
    source = header.read_text()
    if not re.search(r"^namespace tenfold(?!::detail)", source, re.MULTILINE):
        return []
    # Internal code has no part in the manual, and may be beyond the parser.
    internal = r"^namespace detail\b[^\n]*\{\n(?s:.*?)^\} // namespace detail\b.*"
    for pattern, replacement in [(internal, ""), *REWRITES]:
        source = rewritten(source, pattern, replacement)
    try:
        return list(walk(PARSER.parse(source.encode()).root_node, ""))
    except SyntaxError as error:
        raise SystemExit(f"{header}:{error}") from None
