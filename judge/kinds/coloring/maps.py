"""Maps from YAML or JSON adjacency and from DIMACS `.col` files."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import NO_MESSAGE, Message
from judge.files.archives import size_text
from judge.files.documents import Document, closest, read_text, read_yaml, suggest, write_yaml
from judge.files.full_width import full_width_remedy
from judge.files.text import decode
from judge.kinds.coloring.instance import Map, MapInstance, Point
from judge.resources import PROBLEMS

MAX_REGIONS = 700
MAX_FILE_BYTES = 2**20
_MAX_NAME_LENGTH = 80
_MAX_FLAWS = 20
_POSITIONS = "positions"
_MOST_LISTED = 12
_BUNDLED = PROBLEMS / "maps"
_SEPARATOR = re.compile("[,;，；、]")


def bundled_maps() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.yaml"))


def load_map(name: str | Path) -> Map:
    """A bundled map by name, or a file."""
    path = Path(name)
    if str(name).lower() in bundled_maps():
        path = _BUNDLED / f"{str(name).lower()}.yaml"
    elif not path.is_file():
        remedy = suggest(str(name), bundled_maps())
        raise ProblemError([Flaw(str(name), None, Message("map.not_found"), remedy)])
    with path.open("rb") as file:
        return parse_map(path.name, file.read(MAX_FILE_BYTES + 1))


def parse_map(file: str, content: bytes, warnings: list[Flaw] | None = None) -> Map:
    """Symmetric and without repeats, with the regions in the file's order.

    What the author should know about how the file was read is added to `warnings`.
    """
    warnings = [] if warnings is None else warnings
    suffix = PurePosixPath(file).suffix.lower()
    if len(content) > MAX_FILE_BYTES:
        raise _error(file, None, Message("map.too_large", most=size_text(MAX_FILE_BYTES)))
    if suffix == ".col":
        return _from_dimacs(file, content, warnings)
    if suffix not in (".json", ".yaml", ".yml"):
        remedy = Message("map.unknown_format_remedy")
        raise _error(file, None, Message("map.unknown_format"), remedy)
    document = _read_json(file, content) if suffix == ".json" else read_yaml(file, content)
    warnings += document.warnings
    return _from_adjacency(document)


def write_map(instance: MapInstance) -> bytes:
    data: dict[str, Any] = instance.adjacency()
    if instance.points:
        # A region may have the key's name. The reader ignores underscores after it.
        key = next(key for extra in count() if (key := _POSITIONS + "_" * extra) not in data)
        places = zip(instance.regions, instance.points, strict=True)
        data[key] = {region: [x, -y] for region, (x, y) in places}
    return write_yaml(data)


def _from_adjacency(document: Document) -> Map:
    data = dict(document.data) if isinstance(document.data, dict) else {}
    # A region may have this name too, but then it has a list.
    keys = (key for key in data if key.lower().rstrip("_") == _POSITIONS)
    key = next((key for key in keys if isinstance(data[key], dict)), None)
    data.pop(key, None)
    if not data:
        remedy = Message("map.not_a_map_remedy")
        raise ProblemError([document.flaw((), Message("map.not_a_map"), remedy)])
    regions = list(data)
    _check_size(document.file, None, len(regions))
    folded = Counter(_folded(region) for region in regions)
    spelling = {_folded(region): region for region in regions if folded[_folded(region)] == 1}
    flaws: list[Flaw] = []
    borders = []
    for region, listed in data.items():
        if not 0 < len(region) <= _MAX_NAME_LENGTH or re.search("[\0-\x1f\ud800-\udfff]", region):
            message = Message("map.bad_name", name=repr(region[:_MAX_NAME_LENGTH]))
            remedy = Message("map.bad_name_remedy", most=_MAX_NAME_LENGTH)
            flaws.append(document.flaw((region,), message, remedy))
        for i, name in enumerate(_neighbor_names(listed)):
            if len(flaws) >= _MAX_FLAWS:
                break
            if not isinstance(name, str):
                message = Message("map.not_a_list", region=region)
                remedy = Message("map.not_a_list_remedy")
                if closest(region, [_POSITIONS]):
                    remedy = suggest(region, [_POSITIONS])
                flaws.append(document.flaw((region, i), message, remedy))
                break
            other = name if name in data else spelling.get(_folded(name))
            if other is None:
                remedy = _meant(name, [each for each in regions if each != region], data, region)
                message = Message(
                    "map.unknown_neighbor", region=region, name=repr(name[:_MAX_NAME_LENGTH])
                )
                flaws.append(document.flaw((region, i), message, remedy))
            elif other == region:
                message = Message("map.borders_itself", region=region)
                flaws.append(
                    document.flaw((region, i), message, Message("map.borders_itself_remedy"))
                )
            else:
                borders.append((region, other))
    if flaws:
        raise ProblemError(flaws)
    found = _symmetric(regions, borders)
    found.points = _points(document, key, regions, spelling) if key else None
    return found


def _meant(name: str, regions: list[str], data: dict[str, Any], listed_by: str = "") -> Message:
    """What to do about a name that is no region. Short names are alike if one character differs."""
    if remedy := full_width_remedy(name, unless_in="".join(regions)):
        return remedy
    # A region that lists this one, and is not listed back, is the likeliest.
    own = _neighbor_names(data.get(listed_by))
    others = [each for each in regions if each not in own]
    unanswered = [each for each in others if listed_by in _neighbor_names(data[each])]
    for choices, cutoff in ((unanswered, 0.3), (others, 0.5), (regions, 0.5)):
        if match := closest(name, choices, cutoff):
            return Message("yaml.did_you_mean", name=repr(match))
    return Message("map.check_neighbor")


def _points(
    document: Document, key: str, regions: list[str], spelling: dict[str, str]
) -> tuple[Point, ...]:
    """In the unit square, where y runs south as on a screen."""
    places: dict[str, Point | None] = {}
    flaws = []
    for name, written in document.data[key].items():
        region = name if name in regions else spelling.get(_folded(name))
        if region is None:
            message = Message("map.unknown_position", name=repr(name[:_MAX_NAME_LENGTH]))
            flaws.append(document.flaw((key, name), message, _meant(name, regions, document.data)))
        elif places.setdefault(region, _point(written)) is None:
            message = Message("map.bad_position", region=region)
            flaws.append(document.flaw((key, name), message, Message("map.bad_position_remedy")))
        if len(flaws) >= _MAX_FLAWS:
            break
    if not flaws and (missing := [region for region in regions if region not in places]):
        message = Message("map.no_position", regions=missing[:_MOST_LISTED])
        flaws.append(document.flaw((key,), message, Message("map.no_position_remedy")))
    if flaws:
        raise ProblemError(flaws)
    xs, ys = zip(*filter(None, map(places.get, regions)), strict=True)
    west, north = min(xs), max(ys)
    side = max(max(xs) - west, north - min(ys)) or 1.0
    return tuple(
        (round((x - west) / side, 4), round((north - y) / side, 4))
        for x, y in zip(xs, ys, strict=True)
    )


def _point(written: Any) -> Point | None:
    try:
        x, y = (float(_folded(each).strip("()")) for each in _neighbor_names(written))
    except (TypeError, ValueError):
        return None
    return (x, y) if math.hypot(x, y) < 1e15 else None


def _folded(name: str) -> str:
    """Without letter case, and with one way of writing é or a full-width letter."""
    return unicodedata.normalize("NFKC", name).casefold()


def _neighbor_names(listed: Any) -> list[Any]:
    if isinstance(listed, str):
        listed = _SEPARATOR.split(listed)
    if not isinstance(listed, list):
        return [] if listed is None else [listed]
    names = [name.strip() if isinstance(name, str) else name for name in listed]
    return [name for name in names if name != ""]


def _read_json(file: str, content: bytes) -> Document:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(key.strip() for key, _ in pairs).items():
            if times > 1:
                raise _error(
                    file, None, Message("map.twice", name=repr(key)), Message("yaml.keep_one")
                )
        return {key.strip(): value for key, value in pairs}

    text, warnings = read_text(file, content)
    try:
        data = json.loads(text, object_pairs_hook=once_each, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        remedy = full_width_remedy(text[error.pos : error.pos + 1])
        message = Message("map.invalid_json", why=error.msg)
        raise _error(file, error.lineno, message, remedy) from None
    except RecursionError:
        raise _error(file, None, Message("map.too_deep")) from None
    return Document(file, data, warnings=warnings)


def _from_dimacs(file: str, content: bytes, warnings: list[Flaw]) -> Map:
    regions: list[str] = []
    borders = []
    loop_lines = []
    promised = header_line = 0
    # Only comments hold more than ASCII, so a wrong guess of the encoding does no harm.
    text = decode(content, errors="replace").text
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        words = _folded(line).replace(",", " ").replace(";", " ").split()
        if not words or words[0][0] in "c#" or words[0] == "n":
            continue
        if words[0] == "p" and not regions and (sizes := _numbers(words[2:4])):
            _check_size(file, number, sizes[0])
            regions = [str(vertex) for vertex in range(1, sizes[0] + 1)]
            promised, header_line = sizes[1], number
        elif words[0] == "e" and regions and (ends := _numbers(words[1:3])):
            for end in ends:
                if not 1 <= end <= len(regions):
                    remedy = Message("map.no_vertex_remedy", most=len(regions))
                    raise _error(file, number, Message("map.no_vertex", number=end), remedy)
            if ends[0] == ends[1]:
                loop_lines.append(number)
            borders.append((str(ends[0]), str(ends[1])))
        else:
            remedy = Message("map.expected_edge") if regions else Message("map.expected_header")
            raise _error(
                file, number, Message("map.unreadable_line", text=repr(line.strip()[:60])), remedy
            )
    if not regions:
        raise _error(file, None, Message("map.no_header"))
    # Some files count each edge in both directions and list it once.
    if len(borders) < promised != 2 * len(borders):
        message = Message("map.few_edges", promised=promised, listed=len(borders))
        raise _error(file, header_line, message, Message("map.few_edges_remedy"))
    # Public files such as homer.col have self-loops, with which no colouring would exist.
    if loop_lines:
        looped = list(dict.fromkeys(a for a, b in borders if a == b))
        message = Message("map.self_loops", count=len(looped), vertices=looped)
        warnings.append(Flaw(file, loop_lines[0], message))
    return _symmetric(regions, [(a, b) for a, b in borders if a != b])


def _numbers(words: list[str]) -> list[int]:
    """Two whole numbers, or nothing."""
    sound = len(words) == 2 and all(word.isdecimal() and len(word) < 10 for word in words)
    return [int(word) for word in words] if sound else []


def _symmetric(regions: Iterable[str], borders: list[tuple[str, str]]) -> Map:
    around: dict[str, dict[str, None]] = {region: {} for region in regions}
    for region, other in [*borders, *((b, a) for a, b in borders)]:
        around[region][other] = None
    return Map({region: list(others) for region, others in around.items()})


def _check_size(file: str, line: int | None, regions: int) -> None:
    if not 1 <= regions <= MAX_REGIONS:
        raise _error(file, line, Message("map.size", most=MAX_REGIONS, regions=regions))


def _error(
    file: str, line: int | None, message: Message, remedy: Message = NO_MESSAGE
) -> ProblemError:
    return ProblemError([Flaw(file, line, message, remedy)])
