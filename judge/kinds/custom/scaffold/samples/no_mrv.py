from judge_trace import trace


def timetable(days, clashes):
    clash = {(a, b) for a, b in clashes} | {(b, a) for a, b in clashes}

    def search(left):
        if not left:
            return []
        exam = next(iter(left))  # The first one, however many days it has left.
        for day in left[exam]:
            trace(exam, day)
            after = {
                other: [d for d in free if (exam, other) not in clash or abs(d - day) > 1]
                for other, free in left.items()
                if other != exam
            }
            if all(after.values()) and (rest := search(after)) is not None:
                return [[exam, day], *rest]
        return None

    return search(days)
