from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from core.settings import Settings
from core.store.jobs import Queue
from worker.broker import Broker


def test_each_message_reaches_one_of_several_consumers(tmp_path):
    settings = Settings(home=tmp_path)

    def send(numbers):
        broker = Broker(settings)
        for number in numbers:
            broker.send(Queue.QUESTIONS, number)

    def receive():
        received = []
        with Broker(settings).app.connection_for_read() as connection:
            queue = connection.SimpleQueue(Queue.QUESTIONS.value, no_ack=True)
            while True:
                all_sent = all(sender.done() for sender in senders)
                try:
                    received += queue.get_nowait().payload[0]
                except Empty:
                    if all_sent:
                        return received

    Broker(settings).send(Queue.INDEXING, -1)
    with ThreadPoolExecutor(5) as pool:
        senders = [pool.submit(send, range(start, 600, 2)) for start in (0, 1)]
        receivers = [pool.submit(receive) for _ in range(3)]
    assert sorted(number for its in receivers for number in its.result()) == list(range(600))
