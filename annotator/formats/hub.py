"""The heading of a data card from which Hugging Face `datasets` takes the files and their types."""

import json
from collections.abc import Iterable

from msgspec import inspect

from annotator.formats.jsonl import Line

_TYPES = {inspect.IntType: "int64", inspect.BoolType: "bool"}


def front_matter(splits: Iterable[str]) -> str:
    """YAML, of which JSON is a part. An empty split is not named, since `datasets` refuses one."""
    files = [{"split": split, "path": f"{split}.jsonl"} for split in splits]
    configs = [{"config_name": "default", "data_files": files}]
    info = {"features": _feature(inspect.type_info(Line))["struct"]}
    return f"---\nconfigs: {json.dumps(configs)}\ndataset_info: {json.dumps(info)}\n---\n\n"


def _feature(kind: inspect.Type) -> dict[str, object]:
    match kind:
        case inspect.StructType(fields=fields):
            return {"struct": [{"name": field.name, **_feature(field.type)} for field in fields]}
        case inspect.CollectionType(item_type=item) | inspect.TupleType(item_types=(item, *_)):
            inner = _feature(item)
            return {"list": inner.get("struct") or inner.get("dtype") or inner}
    return {"dtype": next((name for known, name in _TYPES.items() if isinstance(kind, known)), "string")}
