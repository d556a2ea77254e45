"""PgBouncer in transaction mode, on loopback, in front of the tests' own PostgreSQL."""

import os
import shutil
import subprocess

from tests.support.server import free_port
from tests.support.waiting import wait_until_listening

# So few that clients must take turns with them, and in rotation, so that nobody keeps a session by luck.
SETTINGS = """
[databases]
* = host=127.0.0.1 port={upstream}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {folder}/users.txt
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


def program():
    return shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


class PgBouncer:
    def __init__(self, cluster):
        self.cluster, self.port, self.folder = cluster, free_port(), cluster.folder

    def __enter__(self):
        settings, log = self.folder / "pgbouncer.ini", self.folder / "pgbouncer.log"
        settings.write_text(SETTINGS.format(upstream=self.cluster.port, port=self.port, folder=self.folder))
        (self.folder / "users.txt").write_text('"planlab" ""\n')
        with log.open("w") as opened:
            self.process = subprocess.Popen(
                [program(), settings], user=self.cluster.user, cwd=self.folder, stdout=opened, stderr=opened
            )
        wait_until_listening(self.process, self.port, log)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def in_front_of(self, url):
        return url.replace(f":{self.cluster.port}/", f":{self.port}/")
