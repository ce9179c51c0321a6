from abc import ABC, abstractmethod


class Constraint(ABC):
    def __init__(self, variables):
        self.variables = variables

    @abstractmethod
    def satisfied(self, assignment):
        ...


class TableConstraint(Constraint):
    def __init__(self, variables, table):
        super().__init__(variables)
        self.table = table

    def satisfied(self, assignment):
        if any(v not in assignment for v in self.variables):
            return True
        return tuple(assignment[v] for v in self.variables) in self.table


class Problem:
    def __init__(self, domains):
        self.domains = domains
        self.constraints = {v: [] for v in domains}

    def add_constraint(self, constraint):
        for v in constraint.variables:
            self.constraints[v].append(constraint)

    def consistent(self, variable, assignment):
        return all(c.satisfied(assignment) for c in self.constraints[variable])

    def legal_values(self, variable, assignment):
        values = []
        for value in self.domains[variable]:
            assignment[variable] = value
            if self.consistent(variable, assignment):
                values.append(value)
            del assignment[variable]
        return values

    def search(self, assignment=None):
        if assignment is None:
            assignment = {}
        if len(assignment) == len(self.domains):
            return assignment
        legal = {v: self.legal_values(v, assignment) for v in self.domains if v not in assignment}
        if [] in legal.values():
            return None
        first = sorted(legal, key=lambda v: len(legal[v]))[0]
        for value in legal[first]:
            local = assignment.copy()
            local[first] = value
            result = self.search(local)
            if result is not None:
                return result
        return None


def solve(domains, constraints):
    problem = Problem(domains)
    for scope, allowed in constraints:
        problem.add_constraint(TableConstraint(scope, allowed))
    return problem.search()
