"""Runs nginx with the configuration in the docs. Only its ports, paths and servers are changed."""

import os
import shutil
import ssl
import subprocess

import httpx2

from tests.support.server import free_port
from tests.support.studies import ROOT
from tests.support.waiting import wait_until_listening


class Nginx:
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])

    def __init__(self, folder, servers):
        self.folder = folder
        self.log = folder / "nginx.log"
        self.port, plain_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.plain_url = f"http://127.0.0.1:{plain_port}"
        temporary = (
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        text = (ROOT / "docs" / "nginx.conf").read_text()
        for documented, replacement in {
            "listen 80": f"listen 127.0.0.1:{plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/nginx/tls": str(folder),
            "server planlab:8000;": " ".join(f"server 127.0.0.1:{server.port};" for server in servers),
            "http {": f"http {{ {' '.join(temporary)}",
        }.items():
            assert documented in text
            text = text.replace(documented, replacement)
        (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid {folder}/nginx.pid;\n{text}")

    def __enter__(self):
        certificate = (
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
            " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(certificate.split(), cwd=self.folder, check=True, capture_output=True)
        command = [shutil.which("nginx", path=self.path), "-e", "stderr", "-c", self.folder / "nginx.conf"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_until_listening(self.process, self.port, self.log)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def client(self):
        trusting = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        return httpx2.Client(base_url=self.url, verify=trusting, trust_env=False, timeout=60)
