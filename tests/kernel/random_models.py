"""Random models that are valid by construction: each piece gives back whatever it takes.

Resources nest in any order, so a model may deadlock, which is no error under --until.
"""
import itertools
import os
import random

DEFINITIONS = """\
Pool1 STORAGE 2
Pool2 STORAGE 5
Grid MATRIX ,3,3
Ages TABLE M1,0,3,6
Waits QTABLE 1,0,1,4
Size FUNCTION RN2,D3
0.3,0/0.8,1/1,2
Curve FUNCTION RN3,C3
0,0/0.6,1/1,4
Crowd VARIABLE Q1+S$Pool2+CH1
Odd BVARIABLE P1@2
Level EQU 0
PROCEDURE Blend(Amount) BEGIN
    TEMPORARY Turns;
    Turns = Amount @ 4;
    WHILE (Turns > 0) DO BEGIN
        Level = Level / 2 + SIN(Turns + AC1);
        Turns = Turns - 1;
    END;
    RETURN Length(Catenate(Level, "x"));
END;
"""
DELAYS = ["1", "2", "0", "1,1", "2,FN$Curve", "FN$Size", "(Exponential(1,0,1.5))", "(Gamma(2,0,0.5,2))",
          "(DUniform(1,0,3))", "(ABS(Normal(1,0,1)))", "(V$Crowd/10)"]
CONDITIONS = ["GATE LS Door", "GATE LR Door", "GATE NU 1", "GATE FV 2", "GATE NI 2", "GATE SNF Pool1",
              "GATE SV Pool2", "TEST L V$Crowd,6", "TEST GE M1,2", "TEST LE W$Begin,3", "TEST L GT$Club,3"]
SIDE_EFFECTS = ["ASSIGN 1,(RN1@7)", "ASSIGN 2+,1,Size", "SAVEVALUE (1+P1@3)+,M1", "MSAVEVALUE Grid+,2,(1+P1@3),PR",
                "TABULATE Ages,(1+P1@2)", "MARK", "MARK 3", "BUFFER", "PRIORITY (RN1@4)", "PRIORITY (P1-2),BU",
                "LOGIC I Lamp", "PLUS (Blend(P1)),2", "SELECT MIN 2,1,3,,Q", "COUNT U 2,1,4", "JOIN Codes,P1",
                "REMOVE Codes,,(RN1@7)", "ALTER Club,2,PR,(RN1@3)", "ALTER L Club,,1,(RN1@7),1,P1",
                "SCAN MAX Club,1,,PR,2", "REMOVE MIN Club,1,,1", "INDEX 1,1", "SAVEVALUE 4+,(QueryXNExist(XN1-1))",
                "SAVEVALUE 5+,MB$Begin", "EXECUTE Tally"]


class Builder:
    """Lines that end with a colon label the next block."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = (f"Label{i}" for i in itertools.count())
        self.chains = itertools.count(1)
        self.facilities = set()
        self.asides = []
        # A few kinds of piece each, so that models differ in what the native engine can leave out.
        pieces = [self.facility, self.preemption, self.storage, self.queue, self.branch, self.trial, self.wait,
                  self.loop, self.fork, self.match, self.chain, self.group, self.subroutine, self.timeout,
                  self.side_effect, self.side_effect]
        self.pieces = self.random.sample(pieces, self.random.randint(2, 9))

    def pick(self, *choices):
        return self.random.choice(choices)

    def body(self, depth, held):
        """`held` has the facilities that the transaction owns, and a mark for each enclosing fork."""
        if depth == 0:
            return self.delay()
        return [line for _ in range(self.random.randint(1, 2)) for line in self.pick(*self.pieces)(depth - 1, held)]

    def delay(self):
        return [f"ADVANCE {self.pick(*DELAYS)}"]

    def side_effect(self, depth, held):
        return [self.pick(*SIDE_EFFECTS), *self.body(depth, held)]

    def facility(self, depth, held, claim="SEIZE {}"):
        free = sorted({1, 2, 3, 4} - held)
        if not free:
            return self.delay()
        number = self.pick(*free[:2])
        self.facilities.add(number)
        return [claim.format(number), *self.body(depth, held | {number}), f"RELEASE {number}"]

    def preemption(self, depth, held):
        return ["PRIORITY (RN1@3)", *self.facility(depth, held, self.pick("PREEMPT {}", "PREEMPT {},PR,,4"))]

    def storage(self, depth, held):
        pool, need = self.pick("Pool1", "Pool2"), f"Need{depth}"
        return [f"ASSIGN {need},FN$Size", f"ENTER {pool},P${need}", *self.body(depth, held), f"LEAVE {pool},P${need}"]

    def queue(self, depth, held):
        operands = self.pick("1", "2,2", f"P$Line{depth}")
        return [f"ASSIGN Line{depth},(3+XN1@30)", f"QUEUE {operands}", *self.body(depth, held), f"DEPART {operands}"]

    def branch(self, depth, held):
        skip = next(self.labels)
        site = self.pick("TRANSFER .3,", "TRANSFER (P1/10),", "TRANSFER SIM,", "EXAMINE Codes,P1",
                         self.pick(*CONDITIONS))
        return [f"{site},{skip}", *self.body(depth, held), f"{skip}:", "ADVANCE 0"]

    def trial(self, depth, held):
        first, last, end = (next(self.labels) for _ in range(3))
        site = self.pick(f"BOTH,{first},{last}", f"ALL,{first},{last},4", f"PICK,{first},{last}")
        if site.startswith("PICK"):
            return [f"TRANSFER {site}", f"{first}:", *self.delay(), *self.delay(), f"{last}:", *self.delay()]
        return [f"TRANSFER {site}", f"{first}:", "ENTER Pool1", *self.delay(), "LEAVE Pool1", f"TRANSFER ,{end}",
                f"{last}:", self.pick(*CONDITIONS), f"{end}:", *self.body(depth, held)]

    def wait(self, depth, held):
        return [self.pick(*CONDITIONS), *self.body(depth, held)]

    def loop(self, depth, held):
        again = next(self.labels)
        return [f"ASSIGN Turn{depth},2", f"{again}:", *self.body(depth, held), f"LOOP Turn{depth},{again}"]

    def fork(self, depth, held):
        if held:
            return self.delay()
        return ["SPLIT 2", *self.body(depth, {"fork"}), *self.pick([], ["GATHER 3"]), "ASSEMBLE 3", "ADVANCE 0"]

    def match(self, depth, held):
        child, here, there = (next(self.labels) for _ in range(3))
        self.asides += [f"{child}:", *self.delay(), f"{there}:", f"MATCH {here}", "TERMINATE"]
        return [f"SPLIT 1,{child}", *self.body(depth, held), f"{here}:", f"MATCH {there}"]

    def chain(self, depth, held):
        work, number = next(self.labels), next(self.chains)
        order = self.pick("FIFO", "LIFO", "P1", "PR", "M1", "(P1@3)")
        choice = self.pick("1", "1,BACK", "2", "ALL", "1,BV$Odd", "2,1,P1")
        return [f"LINK {number},{order},{work}", f"{work}:", *self.body(depth, held),
                f"UNLINK {number},{work},{choice}", f"UNLINK {number},{work},1"]

    def group(self, depth, held):
        return ["JOIN Club", *self.body(depth, held), "REMOVE Club"]

    def subroutine(self, depth, held):
        routine = next(self.labels)
        lines = [f"{routine}:", *self.body(depth, held), f"TRANSFER P,Caller{depth},1"]
        self.asides += lines
        return [f"TRANSFER SBR,{routine},Caller{depth}"]

    def timeout(self, depth, held):
        """A copy displaces its parent from wherever it rests, unless that has gone on already."""
        timer, end, late = (next(self.labels) for _ in range(3))
        self.asides += [f"{timer}:", *self.delay(), f"EXAMINE Timed{end},P$Parent,{late}",
                        f"DISPLACE P$Parent,{end},4", f"{late}:", "TERMINATE"]
        rest = self.pick(self.delay(), [self.pick(*CONDITIONS)], ["LINK Limbo,P1"], ["GATHER 99"],
                         ["SEIZE Broken"], ["BUFFER"])
        return ["ASSIGN Parent,XN1", f"JOIN Timed{end},XN1", f"SPLIT 1,{timer}", *rest,
                f"{end}:", f"REMOVE Timed{end},,XN1"]

    def outages(self):
        downs = [("LOGIC S Door", "LOGIC R Door")]
        downs += [("SUNAVAIL Pool2", "SAVAIL Pool2")] * self.pick(0, 1)
        for number in sorted(self.facilities):
            owner, victims, waiters = (self.pick("", "CO") for _ in range(3))
            downs += [(f"FUNAVAIL {number},{owner},,4,{victims},,{waiters}".rstrip(","),
                       f"FAVAIL {number}")] * self.pick(0, 0, 1)
        return [line for down, up in downs for line in ("GENERATE 7,3", down, "ADVANCE 2,1", up, "TERMINATE")]

    def text(self):
        lines = ["GENERATE ,,,1", "FUNAVAIL Broken", "TERMINATE"] if self.timeout in self.pieces else []
        for i in range(self.pick(1, 2)):
            lines += [f"GENERATE {self.pick('4', '5,4', '(Exponential(1,0,3))', '0.5,,,80', ',,,40')}",
                      *["Begin:"] * (i == 0), "ASSIGN 1,(XN1@7)", *self.body(3, set()), "TERMINATE"]
        lines += [*self.outages(), *self.asides, "Tally:", "SAVEVALUE Tallied+,1", "TERMINATE"]
        text = DEFINITIONS
        for previous, line in zip(["", *lines], lines):
            if line.endswith(":") and previous.endswith(":"):
                text += " ADVANCE 0\n"
            text += line[:-1] if line.endswith(":") else f" {line}\n"
        return text


def random_model(seed):
    return Builder(seed).text()


def seeds(count):
    """The first `count`, unless GPSSMC_RANDOM_MODELS=FROM:TO chooses others."""
    return range(*map(int, os.environ.get("GPSSMC_RANDOM_MODELS", f"0:{count}").split(":")))
