"""`graphsvc serve --demo` as a new user runs it: a process, with its own Neo4j and nothing set."""

import os
import re
import subprocess
import sys

import psutil
import pytest

from tests.harness import Group, User, expect


class Service:
    def __init__(self, folder):
        self.folder = folder
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("GRAPHSVC_NEO4J")
        }
        self.environment = inherited | {"GRAPHSVC_DATA_DIR": str(folder), "GRAPHSVC_ADMIN_KEY": ""}

    def launch(self, **streams):
        command = [sys.executable, "-m", "graphsvc", "serve", "--demo", "--port", "0"]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **streams)

    def start(self):
        self.process, self.welcome = self.launch(stdout=subprocess.PIPE), ""
        while "curl" not in self.welcome:
            self.welcome += self.process.stdout.readline() or pytest.fail(f"It stopped: {self.welcome}")
        url = re.search(r"serving at (\S+)", self.welcome)[1]
        self.owner = User(url, (self.folder / "admin.key").read_text().strip())


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("served"))
    service.start()
    yield service
    children = psutil.Process(service.process.pid).children(recursive=True)
    service.process.terminate()
    assert service.process.wait(60) == 0
    assert psutil.wait_procs(children, timeout=10)[1] == []


def test_the_printed_question_can_be_pasted(service):
    [command] = re.findall(r"^ +(\S*graphsvc facts .*)$", service.welcome, re.MULTILINE)
    answer = subprocess.run(command, shell=True, env=service.environment, capture_output=True, text=True)
    assert "8080" in answer.stdout, answer.stderr
    assert "8443" not in answer.stdout


def test_a_second_service_on_the_folder_is_told_so(service):
    second = service.launch(stderr=subprocess.PIPE)
    message = second.communicate(timeout=60)[1]
    assert (second.returncode, "Another graphsvc" in message, "Traceback" in message) == (1, True, False)


def example_request(path, operation):
    """What the API pages send when nothing is edited, or None if a value must come from an earlier reply."""
    values = {"path": {}, "query": {}, "header": {}}
    for parameter in operation.get("parameters", []):
        named = [each["value"] for each in parameter.get("examples", {}).values()]
        if given := named or [parameter[key] for key in ("example",) if key in parameter]:
            values[parameter["in"]][parameter["name"]] = given[0]
        elif parameter["in"] == "path":
            return None
    request = {"url": path.format(**values["path"]), "params": values["query"]}
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        request["json" if media_type == "application/json" else "content"] = body.get("example")
    return request


def test_every_example_on_the_api_pages_works(service):
    failures, without_example = {}, []
    paths = service.owner.read("/openapi.json")["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    # An example may delete what another makes.
    for method, path in sorted(routes, key=lambda route: route[0] == "delete"):
        if request := example_request(path, paths[path][method]):
            if (reply := service.owner.request(method, **request)).is_error:
                failures[f"{method} {path}"] = reply.text
        elif "{id}" not in path:
            without_example.append(f"{method} {path}")
    assert (failures, without_example) == ({}, [])


def test_answers_are_the_same_after_a_kill(service):
    def answers():
        group = Group(service.owner, "demo")
        return [group.facts(as_of=year) for year in ("2022", "2024", "2100")], group.episodes(since="1900")

    expect(service.owner.personal.write("The last write before the kill is kept."), 201)
    before = answers()
    service.process.kill()
    service.process.communicate()
    service.start()
    assert answers() == before
    assert len(service.owner.personal.search("last write before the kill")["episodes"]) > 0
