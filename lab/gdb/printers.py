"""gdb pretty-printers for forkjoin's pools, queues, tasks and references.

Load them with `source printers.py`. They only read memory, so they work on a core file too. The
libraries' types come from their debug information or else from types.debug, which is installed
beside this file.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gdb

Value = Any
Children = Iterator[tuple[str, Any]]

OURS = re.compile(r"forkjoin::(?:native|simulated)::\w+::(\w+)(?:<.*>)?")
TYPES = Path(__file__).resolve().with_name("types.debug")
NEEDS_TYPES = ("<forkjoin's types are missing: use the printers.py that was installed with these "
               "libraries, or build them with -DCMAKE_BUILD_TYPE=Debug>")
PIN = 1
LENT = 1
ENCUMBERED = 1 << 31
OUTCOMES = {"normal": "completed", "cancelled": "cancelled", "exceptional": "failed"}
RUN_STATES = {"terminated": "terminated", "stopping": "stopping", "shutDown": "shut down"}


def word_at(value: Value, size: int) -> int:
    """Fields, atomics and packed words all start with the number itself."""
    if value.address is None:
        raise gdb.MemoryError("the value is not in memory")
    kind = gdb.lookup_type({1: "signed char", 4: "int", 8: "long long"}[size])
    return int(value.address.cast(kind.pointer()).dereference())


def pointer_at(value: Value, target: Any) -> Value:
    return gdb.Value(word_at(value, 8) & ~PIN).cast(target.pointer())


def argument_of(value: Value) -> Any:
    return value.type.strip_typedefs().template_argument(0)


def elements_of(vector: Value) -> tuple[Value, int]:
    """A vector of one-word elements starts with its two ends, in libstdc++ and in libc++."""
    ends = vector.address.cast(gdb.lookup_type("long long").pointer().pointer())
    return ends[0], int(ends[1] - ends[0])


def design_of(value: Value) -> Value:
    """The description in the namespace of the value's type. A bare symbol is enough."""
    namespace = "::".join(str(value.type.strip_typedefs().unqualified()).split("::")[:3])
    address = gdb.parse_and_eval(f"&'{namespace.removeprefix('const ')}::kDescription'")
    return address.cast(gdb.lookup_type("forkjoin::about::Description").pointer()).dereference()


def field_for(value: Value, part: str) -> str:
    return str(design_of(value)["fields"][part].string())


def word_in(value: Value, field: str) -> int:
    member = value[field]
    return word_at(member, member.type.strip_typedefs().fields()[0].type.sizeof)


def bits_of(word: int, mask: Value) -> int:
    bits = int(mask["bits"])
    return (word & bits) // (bits & -bits)


def signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def text_of(string: Value) -> str:
    """A std::string of libstdc++ starts with the address of its characters."""
    return str(pointer_at(string, gdb.lookup_type("char")).string(errors="replace"))


def memory_at(address: int) -> Value:
    """Not by way of a task's pointer: gdb would warn about the RTTI of every lambda."""
    return gdb.Value(address).cast(gdb.lookup_type("char").pointer()).dereference()


def member_at(pointer: Value, name: str) -> Value:
    return memory_at(int(pointer) + pointer.type.target().strip_typedefs()[name].bitpos // 8)


def describe_status(task: Value) -> str:
    """`task` points to a ForkJoinTaskBase."""
    design = design_of(task)
    status = word_at(member_at(task, "status_"), 4)
    for outcome, text in OUTCOMES.items():
        if status & int(design["outcome"]["bits"]) == int(design[outcome]["bits"]):
            return text
    return "pending, with a waiter" if bits_of(status, design["waiter"]) else "pending"


def task_part_of(pointer: Value) -> Value | None:
    types = [pointer.type.strip_typedefs().target()]
    for kind in types:
        if str(kind).endswith("::ForkJoinTaskBase"):
            return pointer.cast(kind.pointer())
        types += [field.type for field in kind.strip_typedefs().fields() if field.is_base_class]
    return None


def class_of(pointer: Value) -> str:
    vtable = pointer_at(memory_at(int(pointer)), gdb.lookup_type("void"))
    match = re.search(r"<vtable for (.*)\+\d+>", str(vtable))
    return re.sub(r"forkjoin::(native|simulated)::", "",
                  match.group(1) if match else str(pointer.type.target()))


def describe_pointer(pointer: Value) -> str:
    if not pointer:
        return "null"
    task = task_part_of(pointer)
    text = f"{class_of(pointer)} at {int(pointer):#x}"
    return text if task is None else f"{text}, {describe_status(task)}"


def excuse_for(error: Exception) -> str:
    """Memory may be unreadable or optimised away. Anything else is a type without its members."""
    if isinstance(error, gdb.MemoryError) or re.search("optimized out|synthetic", str(error)):
        return f"<{error}>"
    return NEEDS_TYPES


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


class Tree(Text):
    def __init__(self, text: str, children: Callable[[], Children]) -> None:
        super().__init__(text)
        self.read_children = children

    def children(self) -> Children:
        try:
            yield from self.read_children()
        except (gdb.error, KeyError) as error:
            yield "error", excuse_for(error)


def queued_tasks(array: Value, base: int, size: int) -> Children:
    task = argument_of(array)
    slots = array["array_"].address.cast(argument_of(array["array_"]).pointer()).dereference()
    if not slots:
        return
    length = word_at(slots["mask_"], 4) + 1
    first = (slots + 1).cast(gdb.lookup_type("long long").pointer())
    for position in range(base, base + min(size, length)):
        slot = first[position % length]
        yield f"[{signed(position, 32)}]", pointer_at(slot, task)


def ring(queue: Value, array: str) -> tuple[str, Children]:
    base, top = (word_in(queue, field_for(queue, part)) for part in ("base", "top"))
    size = signed(top - base, 32)
    tasks = queued_tasks(queue[field_for(queue, array)], base, size)
    return f"{size} queued (base {base}, top {top})", tasks


def print_queue(queue: Value) -> Text:
    owner = queue[field_for(queue, "owner")]["object_"]
    parked = word_in(queue, field_for(queue, "parked"))
    name = text_of(member_at(owner, "name_")) if owner else "a shared queue"

    def children() -> Children:
        for label in ("currentSteal", "currentJoin"):
            task = pointer_at(queue[label], argument_of(queue[label]))
            if task:
                yield label, task
        yield from ring(queue, "array")[1]

    return Tree(f"{name}{', parked' if parked else ''}: {ring(queue, 'array')[0]}", children)


def run_state_of(pool: Value) -> str:
    for state, text in RUN_STATES.items():
        flag = design_of(pool)[state]
        if flag["field"].string() and bits_of(word_in(pool, flag["field"].string()), flag["mask"]):
            return text
    return "running"


def owners_of(task: Value) -> int:
    others = word_at(task["count_"], 4) & ~ENCUMBERED
    return 1 + others + (word_at(task["state_"], 4) == LENT)


def print_pool(pool: Value) -> Text:
    design = design_of(pool)
    ctl = word_in(pool, field_for(pool, "ctl"))
    parallelism = bits_of(word_in(pool, field_for(pool, "parallelism")), design["parallelism"])
    active, total = (parallelism + signed(bits_of(ctl, mask), int(mask["bits"]).bit_count())
                     for mask in (design["active"], design["total"]))
    number = int(pool["poolNumber"])
    text = (f"{design['title'].string()} {f'pool {number}' if number else 'common pool'}: "
            f"{run_state_of(pool)}, parallelism {parallelism}, "
            f"{active} of {total} workers active, ctl {ctl % (1 << 64):#018x}")
    if field_for(pool, "submissions"):
        text += f", submissions: {ring(pool, 'submissions')[0]}"

    def children() -> Children:
        if field_for(pool, "submissions"):
            yield from ((f"submission{position}", task)
                        for position, task in ring(pool, "submissions")[1])
        name = field_for(pool, "registry")
        field = pool[name]
        registry = pointer_at(field, argument_of(field).target())
        first, length = elements_of(registry["elements_"]) if registry else ([], 0)
        for index in range(length):
            queue = pointer_at(first[index], argument_of(registry.dereference()))
            if queue:
                yield f"{name}[{index}]", queue.dereference()

    return Tree(text, children)


PRINTERS: dict[str, Callable[[Value], Text]] = {
    "ForkJoinPool": lambda pool: print_pool(pool["core_"].referenced_value()),
    "PoolCore": print_pool,
    "WorkQueue": print_queue,
    "Worker": print_queue,
    "ForkJoinTaskBase": lambda task: Text(
        f"{describe_status(task.address)}, references: "
        f"{owners_of(task)}"),
    "Ref": lambda ref: Text(f"Ref to {describe_pointer(ref['object_'])}"),
    "Wrapping": lambda number: Text(str(int(number["value_"]))),
}


def printer_for(value: Value) -> Text | None:
    kind = value.type.strip_typedefs().unqualified()
    if kind.code == gdb.TYPE_CODE_PTR and str(kind).endswith("::ForkJoinTaskBase *"):
        return Text(describe_pointer(value))
    match = OURS.fullmatch(kind.tag or "")
    printer = PRINTERS.get(match.group(1)) if match else None
    return printer(value) if printer else None


def find_printer(value: Value) -> Text | None:
    try:
        return printer_for(value)
    except (gdb.error, KeyError) as error:
        return Text(excuse_for(error))


def load_types(_event: object = None) -> None:
    loaded = [objfile.filename for objfile in gdb.objfiles()]
    if not loaded or str(TYPES) in loaded or not TYPES.exists():
        return
    level = gdb.selected_frame().level() if gdb.selected_thread() else 0
    # The file holds no code. The offset keeps its few constants away from real addresses.
    gdb.execute(f'with confirm off -- add-symbol-file "{TYPES}" -o {0xf << 59:#x}', to_string=True)
    if level:
        gdb.execute(f"select-frame level {level}")


gdb.pretty_printers.append(find_printer)
load_types()
# For a program or core file that is opened after this script is read.
gdb.events.stop.connect(load_types)
gdb.events.before_prompt.connect(load_types)
