"""How large an instance that is made of tables may be. Each check raises InvalidInstance."""

import math
from collections.abc import Sequence

from judge.core.messages import Message
from judge.core.runs import Label

MAX_VARIABLES = 500
MAX_DOMAIN = 2_000
MAX_DIGITS = 15
"""Of a number that is a variable or a value. A longer one would not come back from a sandbox."""
MAX_CONSTRAINTS = 20_000
MAX_TABLE_ROWS = 250_000
"""Of one table, and also the combinations that are tested in order to make one."""
MAX_ROWS = 500_000
"""Of all tables together."""


class InvalidInstance(Exception):
    """The author's fault. Whoever catches it knows the file and the line."""

    def __init__(self, message: Message, remedy: Message) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy


def check_variables(count: int) -> None:
    if count > MAX_VARIABLES:
        message = Message("tables.too_many_variables", number=count, most=MAX_VARIABLES)
        raise InvalidInstance(message, Message("tables.use_smaller"))


def check_domain(variable: Label, size: int) -> None:
    if size > MAX_DOMAIN:
        message = Message("tables.large_domain", name=str(variable), size=size, most=MAX_DOMAIN)
        raise InvalidInstance(message, Message("tables.use_smaller"))


def check_constraints(count: int) -> None:
    if count > MAX_CONSTRAINTS:
        message = Message("tables.too_many_constraints", most=MAX_CONSTRAINTS)
        raise InvalidInstance(message, Message("tables.use_smaller"))


def check_combinations(domain_sizes: Sequence[int]) -> None:
    """Call it before you test each combination of the values of a scope."""
    if (size := math.prod(domain_sizes)) > MAX_TABLE_ROWS:
        message = Message(
            "tables.too_many_combinations", width=len(domain_sizes), size=size, most=MAX_TABLE_ROWS
        )
        remedy = "tables.use_carries" if len(domain_sizes) > 2 else "tables.use_fewer_values"
        raise InvalidInstance(message, Message(remedy))


def check_rows(in_this_table: int, in_all_tables: int) -> None:
    if in_this_table > MAX_TABLE_ROWS:
        message = Message("tables.large_table", size=in_this_table, most=MAX_TABLE_ROWS)
        raise InvalidInstance(message, Message("tables.use_fewer_values"))
    if in_all_tables > MAX_ROWS:
        message = Message("tables.too_many_rows", most=MAX_ROWS)
        raise InvalidInstance(message, Message("tables.use_fewer_values"))
