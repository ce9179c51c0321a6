"""AC-3 runs once, on full domains; the search is plain."""

from queue import SimpleQueue

from judge_trace import trace


def preprocess(domain, graph):
    q = SimpleQueue()
    for i in graph:
        for j in graph[i]:
            q.put((i, j))
    while not q.empty():
        i, j = q.get()
        keep = [a for a in domain[i] if any(a != b for b in domain[j])]
        if keep != domain[i]:
            domain[i] = keep
            for k in graph[i]:
                q.put((k, i))
    return all(domain.values())


def solve(graph, colors):
    domain = dict.fromkeys(graph, colors)
    if not preprocess(domain, graph):
        return None
    nodes = list(graph)
    picks = []

    def deeper():
        if len(picks) == len(nodes):
            return True
        node = nodes[len(picks)]
        for a in domain[node]:
            trace(node, a)
            if any(b == a and nodes[i] in graph[node] for i, b in enumerate(picks)):
                continue
            picks.append(a)
            if deeper():
                return True
            picks.pop()
        return False

    return dict(zip(nodes, picks, strict=True)) if deeper() else None
