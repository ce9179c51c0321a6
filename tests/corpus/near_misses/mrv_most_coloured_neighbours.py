"""Counts coloured neighbours, where it should count their distinct colours."""

from judge_trace import trace


def most_constrained(adj, shade):
    top, winner = -1, None
    for node in adj:
        if shade[node] is None:
            count = len([m for m in adj[node] if shade[m] is not None])
            if count > top:
                top, winner = count, node
    return winner


def colour_graph(adj, shades, shade):
    node = most_constrained(adj, shade)
    if node is None:
        return True
    for s in shades:
        if s not in [shade[m] for m in adj[node]]:
            trace(node, s)
            shade[node] = s
            if colour_graph(adj, shades, shade):
                return True
            shade[node] = None
    return False


def solve(adj, shades):
    shade = dict.fromkeys(adj)
    return shade if colour_graph(adj, shades, shade) else None
