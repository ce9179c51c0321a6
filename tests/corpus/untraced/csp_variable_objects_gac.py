class Variable:
    def __init__(self, name, domain):
        self._name = name
        self._dom = list(domain)
        self._live = [True] * len(domain)
        self._value = None

    def cur_domain(self):
        if self.is_assigned():
            return [self._value]
        return [v for v, live in zip(self._dom, self._live) if live]

    def is_assigned(self):
        return self._value is not None

    def assign(self, value):
        self._value = value

    def unassign(self):
        self._value = None

    def set_live(self, value, live):
        self._live[self._dom.index(value)] = live


class Table:
    def __init__(self, scope, tuples):
        self.scope = scope
        self.tuples = tuples

    def supported(self):
        doms = [v.cur_domain() for v in self.scope]
        return [t for t in self.tuples if all(x in d for x, d in zip(t, doms))]


def enforce_gac(queue, tables):
    pruned = []
    while queue:
        con = queue.pop(0)
        good = con.supported()
        if not good:
            return False, pruned
        for i, var in enumerate(con.scope):
            for val in var.cur_domain():
                if not any(t[i] == val for t in good):
                    var.set_live(val, False)
                    pruned.append((var, val))
                    for other in tables:
                        if var in other.scope and other is not con and other not in queue:
                            queue.append(other)
    return True, pruned


class BT:
    def __init__(self, variables, tables):
        self.variables = variables
        self.tables = tables
        self.unassigned = list(variables)
        self.solutions = []

    def recurse(self, level):
        if not self.unassigned:
            self.solutions.append({v._name: v._value for v in self.variables})
            return
        var = min(self.unassigned, key=lambda v: len(v.cur_domain()))
        self.unassigned.remove(var)
        for val in var.cur_domain():
            var.assign(val)
            status, pruned = enforce_gac([t for t in self.tables if var in t.scope], self.tables)
            if status:
                self.recurse(level + 1)
            for v, x in pruned:
                v.set_live(x, True)
            var.unassign()
        self.unassigned.append(var)


def solve(domains, constraints):
    by_name = {name: Variable(name, dom) for name, dom in domains.items()}
    tables = [Table([by_name[n] for n in scope], allowed) for scope, allowed in constraints]
    bt = BT(list(by_name.values()), tables)
    if enforce_gac(list(tables), tables)[0]:
        bt.recurse(1)
    return bt.solutions
