"""Calls of the functions that a document defines."""

from collections.abc import Sequence

from olsproof.language.algebra import Named, Power, Root
from olsproof.language.nodes import Domain, Node, Number, Variable
from olsproof.language.substitution import substitute
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import are_names, declared, mentions, square_root_of
from olsproof.read.formulas.scope import Function, function_name
from olsproof.read.formulas.syntax import Syntax, scripts, spell, split


def function(context: Context, name: Syntax) -> Function | None:
    if not context.scope.has_functions:
        return None
    meaning = context.find(function_name(spell(name)))
    return meaning if isinstance(meaning, Function) else None


def arguments_of(defined: Function, content: Syntax) -> list[Syntax]:
    trees = split(content, ",", ";", r"\mid")
    if len(trees) != len(defined.parameters):
        form = f"{defined.name}({', '.join(map(spell, defined.parameters))})"
        raise Unreadable(f"${defined.name}$ is defined as ${form}$. Give it as many arguments.")
    return trees


def read_arguments(context: Context, defined: Function, trees: Sequence[Syntax]) -> list[Node]:
    """An argument such as `0` takes the shape of the variable that its parameter is named after."""
    nodes = []
    for parameter, tree in zip(defined.parameters, trees, strict=True):
        like = context.scope.find(spell(parameter), defined.time)
        nodes.append(context.alone(tree, like.shape if isinstance(like, Variable) else None))
    return nodes


def call(context: Context, defined: Function, arguments: Sequence[Node]) -> Node:
    known = (id(defined), tuple(arguments))
    if known not in context.calls:
        names = dict(zip(map(spell, defined.parameters), arguments, strict=True))
        for parameter, argument in zip(defined.parameters, arguments, strict=True):
            if root := square_root_of(parameter):
                names.setdefault(spell(root), _root(spell(root), spell(parameter), argument))
        with context.calling(defined.body, defined.time, names):
            body = context.alone(defined.body)
        for parameter, argument in zip(defined.parameters, arguments, strict=True):
            body = _through_definitions(context, defined, body, parameter, argument)
        context.calls[known] = Named(defined.name, body, *arguments)
    return context.calls[known]


def _root(name: str, square: str, argument: Node) -> Node:
    """What `s` means in the body of a function of `s^2`."""
    if isinstance(argument, Power) and argument.exponent is Number(2) and is_variable(argument):
        return argument.base
    return Named(name, Root(Named(square, argument)))


def is_variable(node: Node) -> bool:
    """Whether it is a declared variable, or the square of a positive one."""
    if isinstance(node, Power) and node.exponent is Number(2):
        return isinstance(node.base, Variable) and node.base.domain is Domain.POSITIVE
    return isinstance(node, Variable)


def namesake(context: Context, parameter: Syntax) -> Node | None:
    """What a parameter's name means outside the function."""
    root = square_root_of(parameter)
    known = declared(context, parameter)
    if known is None and root and declared(context, root) is not None:
        return context.alone(parameter)
    return known


def looks_like_call(context: Context, name: Syntax, bracket: Syntax) -> bool:
    """`\\hat\\beta(\\lambda)` and `I(\\theta)` are hardly meant as products."""
    argument = bracket.parts[0]
    if bracket.text != "(" or argument.kind != "sym" or function(context, name):
        return False
    head, known = declared(context, name), declared(context, argument)
    if head is None:
        return name.text == "I" and isinstance(known, Variable)
    is_parameter = known is None or (isinstance(known, Variable) and known.shape.is_scalar)
    return isinstance(head, Named) and is_parameter and argument.text not in context.bound


def require_product(name: Syntax, bracket: Syntax) -> None:
    """Refuse `\\sigma^2\\{b\\}`, which some write for a variance."""
    if (
        bracket.text == r"\{"
        and scripts(name)[0].text in (r"\sigma", "s")
        and are_names(bracket.parts[0])
    ):
        raise Unreadable(
            f"${spell(name)} {spell(bracket)}$ may be a function or a product. "
            f"Define ${spell(name)}$ with arguments, or leave out the brackets."
        )


def _through_definitions(
    context: Context, defined: Function, body: Node, parameter: Syntax, argument: Node
) -> Node:
    """In `S(b) = e' e` the argument reaches `b` through the definition of `e`."""
    variable = context.scope.find(spell(parameter), defined.time)
    if not isinstance(variable, Variable) or variable is argument or variable not in body.variables:
        return body
    if variable.shape != argument.shape and mentions([defined.body], parameter):
        return body  # the parameter only shares its letter with the data
    if not mentions([defined.body], parameter) and variable.shape == argument.shape:
        return substitute(body, {variable: argument})
    passed = set(argument.walk())
    for part in body.walk():
        hidden = isinstance(part, Named) and not part.arguments and part not in passed
        if hidden and variable in part.variables and not part.random:
            raise Unreadable(
                f"${defined.name}$ uses ${part._latex()}$, which also depends on "
                f"${variable.name}$. Define that with an argument too."
            )
    return body


def call_without_arguments(context: Context, name: Syntax) -> Node | None:
    """`S` alone is `S(b)`, if `b` is a declared variable."""
    defined = function(context, name)
    if defined is None or name.text == "I":  # the identity, beside the information I(b)
        return None
    found = [namesake(context, parameter) for parameter in defined.parameters]
    variables = [node for node in found if node is not None and is_variable(node)]
    if len(variables) < len(found):
        raise Unreadable(f"${defined.name}$ is defined with arguments. Write them.")
    return call(context, defined, variables)
