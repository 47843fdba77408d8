"""An agent on a2a-sdk 1.x: 1.0 on three bindings, and with --compat also 0.3 on all three."""

import asyncio
import sys

import httpx
from a2a.compat.v0_3 import a2a_v0_3_pb2_grpc
from a2a.compat.v0_3.grpc_handler import CompatGrpcHandler
from a2a.helpers import new_task_from_user_message
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore, InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, a2a_pb2_grpc
from skills import CARD, SKILL, Servers, Skills
from starlette.applications import Starlette


async def main(compat):
    servers = Servers()
    card = AgentCard(
        name='Python 1.x agent',
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding=binding, protocol_version=version)
            for version in (['1.0', '0.3'] if compat else ['1.0'])
            for binding, url in servers.addresses.items()
        ],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        skills=[AgentSkill(**SKILL)],
        **CARD,
    )
    push_configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        Skills(new_task_from_user_message, lambda text: Part(text=text), lambda part: part.HasField('text')),
        InMemoryTaskStore(),
        card,
        push_config_store=push_configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(trust_env=False), push_configs),
    )

    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), servers.grpc)
    if compat:
        a2a_v0_3_pb2_grpc.add_A2AServiceServicer_to_server(CompatGrpcHandler(handler), servers.grpc)
    routes = [
        *create_agent_card_routes(card),
        *create_jsonrpc_routes(handler, '/jsonrpc', enable_v0_3_compat=compat),
        *create_rest_routes(handler, path_prefix='/rest', enable_v0_3_compat=compat),
    ]
    await servers.serve(Starlette(routes=routes))


asyncio.run(main(compat='--compat' in sys.argv))
