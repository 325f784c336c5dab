import voicecase as vc
from tests.support.networks import network
from tests.support.voices import synthetic_population, synthetic_recordings


def test_two_networks_are_fused_and_each_keeps_its_label(tmp_path):
    models = [tmp_path / "a.onnx", tmp_path / "b.onnx"]
    for path, operation in zip(models, ("Identity", "Sqrt"), strict=True):
        path.write_bytes(network({"embs": operation}))
    population = vc.read_manifest(synthetic_population(tmp_path, range(0, 48, 2), seconds=8))
    vc.validate(population, model=models).save(tmp_path / "system.zip")
    voices = synthetic_recordings(tmp_path)
    scores = (
        vc.load(tmp_path / "system.zip").compare(voices["call"], voices["interview"]).details.scores
    )
    assert len(set(scores)) == len(set(scores.values())) == 2
