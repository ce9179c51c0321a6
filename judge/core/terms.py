"""The words that problems, results and reports share."""

from enum import StrEnum

from judge.core.messages import Message


class Goal(StrEnum):
    ONE = "one"
    ALL = "all"
    DISTINCT = "distinct"


class Rule(StrEnum):
    BACKTRACKING = "backtracking"
    FIXED_ORDER = "fixed_order"
    MRV = "mrv"
    DEGREE = "degree"
    LCV = "lcv"
    FORWARD_CHECKING = "forward_checking"
    AC3 = "ac3"

    @property
    def label(self) -> Message:
        return Message(f"terms.{self}")


class Step(StrEnum):
    """A function of a search, which a task may check by itself."""

    SELECT_VARIABLE = "select_variable"
    ORDER_VALUES = "order_values"
    INFER = "infer"

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Those that it may be required to keep."""
        return _STEP_RULES[self]


_STEP_RULES = {
    Step.SELECT_VARIABLE: (Rule.MRV, Rule.DEGREE, Rule.FIXED_ORDER),
    Step.ORDER_VALUES: (Rule.LCV,),
    Step.INFER: (Rule.FORWARD_CHECKING, Rule.AC3),
}


class Language(StrEnum):
    PYTHON = "python"
    GO = "go"
    CPP = "cpp"
    JAVA = "java"


class CaseVerdict(StrEnum):
    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong_answer"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    RUNTIME_ERROR = "runtime_error"
    LOAD_ERROR = "load_error"
    SKIPPED = "skipped"


class RuleVerdict(StrEnum):
    USED = "used"
    VIOLATED = "violated"
    UNPROVEN = "unproven"
