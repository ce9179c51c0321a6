"""The minus sign is missing from the tie-break."""

from judge_trace import trace


class Atlas:
    def __init__(self, links, inks):
        self.keys = list(links)
        self.links = [[self.keys.index(k) for k in links[key]] for key in self.keys]
        self.inks = inks
        self.ink = [-1] * len(links)

    def free(self, i):
        return sorted(set(range(len(self.inks))) - {self.ink[j] for j in self.links[i]})

    def go(self):
        if -1 not in self.ink:
            return True
        blank = [i for i, k in enumerate(self.ink) if k < 0]
        i = min(blank, key=lambda i: (len(self.free(i)), len(self.links[i])))
        for k in self.free(i):
            self.ink[i] = k
            trace(self.keys[i], self.inks[k])
            if self.go():
                return True
        self.ink[i] = -1
        return False


def solve(links, inks):
    atlas = Atlas(links, inks)
    if atlas.go():
        return {key: inks[k] for key, k in zip(atlas.keys, atlas.ink, strict=True)}
    return None
