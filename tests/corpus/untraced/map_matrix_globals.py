# graph colouring, ported from my C code. colour 0 = not coloured
N = 0
M = 0
G = []
col = []
ban = []
steps = 0


def remain(v):
    cnt = 0
    for c in range(1, M + 1):
        if ban[v][c] == 0:
            cnt += 1
    return cnt


def deg(v):
    return sum(G[v][u] for u in range(N) if col[u] == 0)


def mark(v, c, d):
    for u in range(N):
        if G[v][u] == 1:
            ban[u][c] += d


def dfs(k):
    global steps
    if k == N:
        return 1
    v = -1
    for i in range(N):
        if col[i] == 0:
            if v == -1 or remain(i) < remain(v) or (remain(i) == remain(v) and deg(i) > deg(v)):
                v = i
    for c in range(1, M + 1):
        if ban[v][c] > 0:
            continue
        steps += 1
        col[v] = c
        mark(v, c, 1)
        dead = False
        for u in range(N):
            if col[u] == 0 and remain(u) == 0:
                dead = True
        if not dead and dfs(k + 1) == 1:
            return 1
        mark(v, c, -1)
        col[v] = 0
    return 0


def solve(neighbors, colors):
    global N, M, G, col, ban, steps
    names = sorted(neighbors.keys())
    N, M, steps = len(names), len(colors), 0
    G = [[0] * N for _ in range(N)]
    for i in range(N):
        for b in neighbors[names[i]]:
            G[i][names.index(b)] = 1
    col = [0] * N
    ban = [[0] * (M + 1) for _ in range(N)]
    if dfs(0) == 0:
        print("No solution!")
        return None
    res = {}
    for i in range(N):
        res[names[i]] = colors[col[i] - 1]
    return res
