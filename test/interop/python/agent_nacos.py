"""An a2a-sdk agent that registers itself through Nacos's Python SDK, as AgentScope Runtime does."""

import asyncio
import os
import sys
from urllib.parse import urlsplit

from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentSkill, Part, TextPart
from a2a.utils import new_task
from skills import CARD, SKILL, Servers, Skills
from v2.nacos import ClientConfigBuilder
from v2.nacos.ai.model.ai_param import RegisterAgentEndpointParam, ReleaseAgentCardParam
from v2.nacos.ai.nacos_ai_service import NacosAIService


async def register(card, namespace, folder):
    config = (
        ClientConfigBuilder()
        .server_address(urlsplit(os.environ['NACOS_URL']).netloc)
        .username(os.environ['NACOS_USERNAME'])
        .password(os.environ['NACOS_PASSWORD'])
        .namespace_id(namespace)
        .log_dir(folder)
        .cache_dir(folder)
        .build()
    )
    nacos = await NacosAIService.create_ai_service(config)
    await nacos.release_agent_card(ReleaseAgentCardParam(agent_card=card))
    url = urlsplit(card.url)
    await nacos.register_agent_endpoint(
        RegisterAgentEndpointParam(agent_name=card.name, version=card.version, address=url.hostname, port=url.port, path=url.path)
    )
    return nacos


async def main():
    servers = Servers()
    # Nacos has to encode this name for the service that holds the endpoints.
    card = AgentCard(
        name='Python_agent 1',
        url=servers.addresses['JSONRPC'],
        capabilities=AgentCapabilities(streaming=True),
        skills=[AgentSkill(**SKILL)],
        **CARD,
    )
    skills = Skills(new_task, lambda text: Part(root=TextPart(text=text)), lambda part: part.root.kind == 'text')
    app = A2AStarletteApplication(card, DefaultRequestHandler(skills, InMemoryTaskStore())).build(rpc_url='/jsonrpc')
    nacos = await register(card, *sys.argv[1:])
    await servers.serve(app)
    await nacos.shutdown()


asyncio.run(main())
