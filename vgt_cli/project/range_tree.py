"""An AVL tree of disjoint ID ranges."""

from collections.abc import Iterator
from typing import NamedTuple


class Range(NamedTuple):
    first: int
    last: int
    owner: str


class OverlapError(ValueError):
    def __init__(self, held: Range) -> None:
        super().__init__(f"overlaps {held}")
        self.held = held


class _Node:
    __slots__ = ("height", "left", "range", "right")

    def __init__(self, held: Range) -> None:
        self.range = held
        self.left: _Node | None = None
        self.right: _Node | None = None
        self.height = 1


class RangeTree:
    """Both ends of a range are included. Adding and finding take O(log n)."""

    def __init__(self) -> None:
        self._root: _Node | None = None

    @property
    def height(self) -> int:
        return _height(self._root)

    def add(self, new: Range) -> None:
        """Raises OverlapError, and changes nothing, if any of its IDs is taken."""
        if new.first > new.last:
            raise ValueError(f"{new} is empty")
        self._root = _insert(self._root, new)

    def overlapping(self, first: int, last: int) -> Iterator[Range]:
        """In ascending order."""
        above: list[_Node] = []
        node = self._root
        while node or above:
            if node is None:
                node = above.pop()
                if node.range.first > last:
                    return
                yield node.range
                node = node.right
            elif node.range.last < first:
                node = node.right
            else:
                above.append(node)
                node = node.left

    def gaps(self, first: int, last: int) -> Iterator[range]:
        """The free runs between two IDs, in ascending order."""
        for held in self.overlapping(first, last):
            if held.first > first:
                yield range(first, held.first)
            first = held.last + 1
        if first <= last:
            yield range(first, last + 1)


def _height(node: _Node | None) -> int:
    return node.height if node else 0


def _insert(node: _Node | None, new: Range) -> _Node:
    if node is None:
        return _Node(new)
    if new.last < node.range.first:
        node.left = _insert(node.left, new)
    elif new.first > node.range.last:
        node.right = _insert(node.right, new)
    else:
        raise OverlapError(node.range)
    return _balanced(node)


def _balanced(node: _Node) -> _Node:
    left, right = node.left, node.right
    if left and left.height > _height(right) + 1:
        if left.right and left.right.height > _height(left.left):
            left = _rotated_left(left, left.right)
        return _rotated_right(node, left)
    if right and right.height > _height(left) + 1:
        if right.left and right.left.height > _height(right.right):
            right = _rotated_right(right, right.left)
        return _rotated_left(node, right)
    return _measured(node)


def _rotated_right(node: _Node, left: _Node) -> _Node:
    node.left = left.right
    left.right = _measured(node)
    return _measured(left)


def _rotated_left(node: _Node, right: _Node) -> _Node:
    node.right = right.left
    right.left = _measured(node)
    return _measured(right)


def _measured(node: _Node) -> _Node:
    node.height = 1 + max(_height(node.left), _height(node.right))
    return node
