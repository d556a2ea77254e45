"""A stand-in for Prolific's signing: it serves its keys on loopback, and signs links."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

STUDY, WORKSPACE = "5" * 24, "7" * 24


def new_key():
    return rsa.generate_private_key(65537, 2048)


class Signer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Keys)
        self.key = new_key()
        self.url = f"http://127.0.0.1:{self.server_port}/jwks.json"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def link(self, submission="s1", key=None, algorithm="RS256", study=STUDY, workspace=WORKSPACE, **claims):
        """A signed link, from the slug on. `claims` replace the usual ones, and None leaves one out."""
        ids = {"PROLIFIC_PID": "ann", "SESSION_ID": submission, "STUDY_ID": study, "workspace_id": workspace}
        usual = {"exp": time.time() + 120, "aud": "http://localhost/s/test?PROLIFIC_PID=x", "prolific": ids}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        key = key or self.key
        token = jwt.encode(given, None if algorithm == "none" else key, algorithm, {"kid": "one"})
        return f"test?PROLIFIC_PID=ann&STUDY_ID={study}&SESSION_ID={submission}&prolific_token={token}"

    def stop(self):
        self.shutdown()
        self.server_close()


class _Keys(BaseHTTPRequestHandler):
    def do_GET(self):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self.server.key.public_key(), as_dict=True)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": [key | {"kid": "one", "use": "sig", "alg": "RS256"}]}).encode())

    def log_message(self, *_):
        pass
