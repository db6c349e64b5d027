"""Questions wait their turn for a worker, and those who ask the same one share its answer."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping

from grundy.web.library import source_of
from grundy.web.workers import Question, Reply, Settings, Worker

_WORKERS_A_QUEUE = 3
_KEPT_ANSWERS = 128
# Seconds between looks at whether an asker has left. Work that is over by then keeps its process.
_PATIENCE = 1.0
# Loading a kernel takes longer than a table does, and its first compiling far longer.
_WARMING = [
    ("table", {"game": "officers", "misere": "1"}),
    ("quotient", {"game": "grundys"}),
    ("analysis", {"game": "cram", "position": "4x5"}),
    ("analysis", {"game": "chomp", "position": "9x9"}),
    ("analysis", {"game": "officers", "position": "30000"}),
    ("analysis", {"game": "take:squares", "position": "50000"}),
]


def _queue_for(route: str, query: Mapping[str, str]) -> str:
    """A player's move never waits behind a search, nor a table behind a proof."""
    if route == "position" and "computer" in query:
        return "analysis"
    return {"games": "position", "quotient": "law"}.get(route, route)


class _Queue:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.places = settings, asyncio.Semaphore(_WORKERS_A_QUEUE)
        self.idle: list[Worker] = []

    async def ask(self, question: Question) -> Reply:
        async with self.places:
            worker, reply = self.idle.pop() if self.idle else Worker(self.settings), None
            try:
                return (reply := await worker.ask(question))
            finally:
                if reply is not None and reply.orderly:
                    self.idle.append(worker)
                else:
                    worker.stop()


class Queues:
    """`own` has the text of each game of the command line, by its name on the page."""

    def __init__(self, settings: Settings, own: Mapping[str, str]) -> None:
        self.own = own
        self.queues = {name: _Queue(settings) for name in ("position", "analysis", "table", "law")}
        self.queues["position"].idle.append(Worker(settings))
        self.answers: dict[Question, asyncio.Task[Reply]] = {}
        self.askers = Counter[Question]()
        self.warming = asyncio.create_task(self.warm())

    async def warm(self) -> None:
        for route, query in _WARMING:
            await self.queues[_queue_for(route, query)].ask(Question(route, tuple(query.items())))

    async def ask(
        self, route: str, query: Mapping[str, str], abandoned: Callable[[], Awaitable[bool]]
    ) -> Reply:
        own = tuple((name, source_of(text)) for name, text in self.own.items())
        question = Question(route, tuple(sorted(query.items())), own)
        queue = self.queues[_queue_for(route, query)]
        answer = self.answers.pop(question, None) or asyncio.create_task(queue.ask(question))
        self.answers[question] = answer
        self.askers[question] += 1
        try:
            while not answer.done():
                await asyncio.wait([answer], timeout=_PATIENCE)
                if not answer.done() and await abandoned():
                    return Reply(422, {"error": "nobody is waiting for this"})
            return answer.result()
        finally:
            self.askers -= Counter([question])
            self.forget()

    def forget(self) -> None:
        """Keep only the latest answers, and no failure: asking again must try again."""
        unwanted = [question for question in self.answers if question not in self.askers]
        for age, question in enumerate(reversed(unwanted)):
            answer = self.answers[question]
            good = answer.done() and not answer.exception() and answer.result().status == 200
            if not good or age >= _KEPT_ANSWERS:
                self.answers.pop(question).cancel()

    async def close(self) -> None:
        tasks = [self.warming, *self.answers.values()]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for queue in self.queues.values():
            for worker in queue.idle:
                worker.stop()
