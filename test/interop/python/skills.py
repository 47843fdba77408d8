"""What the agents of both SDK lines do, and how they are served. Each line supplies its own types."""

import asyncio
import re
import socket
import sys
import uuid

import grpc
import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater

CARD = {
    'description': 'Echoes in chunks. "book" asks for input, "work" runs until cancelled, "fail" fails.',
    'version': '1.0.0',
    'default_input_modes': ['text/plain', 'application/json', 'application/octet-stream'],
    'default_output_modes': ['text/plain', 'application/json', 'application/octet-stream'],
}
SKILL = {'id': 'echo', 'name': 'Echo', 'description': 'Repeats the message.', 'tags': ['echo'], 'examples': ['Hello']}
WORK_SECONDS = 60


class Skills(AgentExecutor):
    def __init__(self, new_task, text_part, is_text):
        self.new_task = new_task
        self.text_part = text_part
        self.is_text = is_text

    async def execute(self, context, event_queue):
        task = context.current_task
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        text = context.get_user_input()
        if task:
            return await self.answer(updater, f'Booked a table for {text}.')

        await event_queue.enqueue_event(self.new_task(context.message))
        skill = text.lower().partition(' ')[0]
        if skill == 'book':
            await self.ask(updater, self.say(updater, 'For how many people?'))
        elif skill == 'fail':
            await updater.failed(self.say(updater, 'Failed on purpose.'))
        elif skill == 'slowly':
            await updater.start_work()
            await self.answer(updater, text, pause=0.15)
        elif skill == 'work':
            for second in range(WORK_SECONDS):
                await updater.start_work(self.say(updater, f'{second} s done'))
                await asyncio.sleep(1)
            await self.answer(updater, 'Done.')
        else:
            await updater.start_work(self.say(updater, 'Thinking'))
            attachments = [part for part in context.message.parts if not self.is_text(part)]
            await self.answer(updater, f'You said: {text}', attachments)

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()

    async def ask(self, updater, question):
        await updater.requires_input(question)

    def say(self, updater, text):
        return updater.new_agent_message([self.text_part(text)])

    async def answer(self, updater, text, attachments=(), pause=0):
        chunks = [[self.text_part(word)] for word in re.findall(r'\S+\s*', text)]
        if attachments:
            chunks.append(attachments)
        artifact_id = str(uuid.uuid4())
        for index, parts in enumerate(chunks):
            is_last = index == len(chunks) - 1
            await updater.add_artifact(parts, artifact_id=artifact_id, append=index > 0, last_chunk=is_last)
            if pause:
                await asyncio.sleep(pause)
        await updater.complete()


class Servers:
    """HTTP and gRPC on free loopback ports. They bind first, because the card needs their addresses."""

    def __init__(self):
        self.socket = socket.create_server(('127.0.0.1', 0))
        self.origin = f'http://127.0.0.1:{self.socket.getsockname()[1]}'
        self.grpc = grpc.aio.server()
        grpc_port = self.grpc.add_insecure_port('127.0.0.1:0')
        self.addresses = {
            'JSONRPC': f'{self.origin}/jsonrpc',
            'HTTP+JSON': f'{self.origin}/rest',
            'GRPC': f'127.0.0.1:{grpc_port}',
        }

    async def serve(self, app):
        """Prints the origin, then serves until standard input closes, so no agent outlives a killed test run."""
        await self.grpc.start()
        http = uvicorn.Server(uvicorn.Config(app, log_level='warning', timeout_graceful_shutdown=1))
        serving = asyncio.create_task(http.serve([self.socket]))
        print(self.origin, flush=True)
        await asyncio.to_thread(sys.stdin.read)
        http.should_exit = True
        await self.grpc.stop(0)
        await serving
