"""An agent on a2a-sdk 0.3.x, on three bindings."""

import asyncio

import httpx
from a2a.grpc import a2a_pb2_grpc
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore, InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, TextPart
from a2a.utils import new_task
from skills import CARD, SKILL, Servers, Skills


class LegacySkills(Skills):
    async def ask(self, updater, question):
        await updater.requires_input(question, final=True)


async def main():
    servers = Servers()
    card = AgentCard(
        name='Python 0.3 agent',
        url=servers.addresses['JSONRPC'],
        additional_interfaces=[AgentInterface(url=url, transport=binding) for binding, url in servers.addresses.items()],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        skills=[AgentSkill(**SKILL)],
        **CARD,
    )
    push_configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        LegacySkills(new_task, lambda text: Part(root=TextPart(text=text)), lambda part: part.root.kind == 'text'),
        InMemoryTaskStore(),
        push_config_store=push_configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(trust_env=False), push_configs),
    )

    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler), servers.grpc)
    app = A2AStarletteApplication(card, handler).build(rpc_url='/jsonrpc')
    app.mount('/rest', A2ARESTFastAPIApplication(card, handler).build())
    await servers.serve(app)


asyncio.run(main())
