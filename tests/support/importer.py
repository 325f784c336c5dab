"""A population import, taken through its steps by the API."""

from tests.support.lab import ok


class Importer:
    """The requests that the import page makes."""

    def __init__(self, lab, population=None):
        self.lab, self.admin = lab, lab.client("admin")
        self.population = (
            population or ok(self.admin.post("/api/populations", json={"name": "New"}))["id"]
        )
        self.url = f"/api/populations/{self.population}/import"

    def post(self, step, **request):
        return self.admin.post(f"{self.url}/{step}", **request)

    def state(self):
        return ok(self.admin.get(self.url))

    def drop(self, folder):
        self.files = {f"{folder.name}/{f.name}": f for f in folder.iterdir()}
        listing = [
            {
                "path": path,
                "size_bytes": f.stat().st_size,
                "modified_ms": f.stat().st_mtime_ns // 10**6,
            }
            for path, f in self.files.items()
        ]
        return ok(self.post("folder", json={"files": listing}))

    def manifest(self, text, name="manifest.csv"):
        return ok(self.post("manifest", files={"file": (name, text.encode())}))

    def missing(self):
        return ok(self.admin.get(f"{self.url}/missing-files"))["items"]

    def upload(self, paths):
        for path in paths:
            ok(
                self.post(
                    "files", data={"path": path}, files={"file": self.files[path].read_bytes()}
                )
            )

    def check(self):
        job_id = ok(self.post("check"))["job_id"]
        self.lab.run_jobs()
        assert self.lab.job(job_id).state == "succeeded", self.lab.job(job_id).error
        return self.state()

    def prepare(self, folder, text=None):
        self.drop(folder)
        self.manifest(text or (folder / "manifest.csv").read_text())
        self.upload(self.missing())
        return self.check()

    def rows(self):
        rows = ok(self.admin.get(f"{self.url}/rows"))["items"]
        return {row["row"]: (row["status"], " ".join(row["messages"])) for row in rows}

    def admit(self, leave_out=0, **choice):
        return self.post("admission", json={"leave_out": leave_out, **choice})
