"""Signs the card on standard input with a new key. Prints the card as the SDK serves it, and the public key."""

import json
import sys

from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.types import AgentCard
from a2a.utils.signing import create_agent_card_signer
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from google.protobuf.json_format import ParseDict
from jwt.algorithms import get_default_algorithms

algorithm = sys.argv[1]
key = ec.generate_private_key(ec.SECP256R1()) if algorithm == 'ES256' else rsa.generate_private_key(65537, 2048)
sign = create_agent_card_signer(key, {'alg': algorithm, 'kid': 'interop', 'typ': 'JOSE'})
card = sign(ParseDict(json.load(sys.stdin.buffer), AgentCard()))
public_key = get_default_algorithms()[algorithm].to_jwk(key.public_key(), as_dict=True)
json.dump({'card': agent_card_to_dict(card), 'jwk': {**public_key, 'kid': 'interop'}}, sys.stdout)
