"""The graph on which speed is measured."""

import random

SAMPLE = 300  # names
SYLLABLES = [consonant + vowel for consonant in "bklmnrst" for vowel in "aeio"]
RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"


def generate(path, statements):
    """Things of 20 kinds with eight facts each, all part of one hub. Gives some of their names."""
    choose, count, names = random.Random(1), statements // 8, []
    with path.open("w") as file:
        for n in range(count):
            name = " ".join("".join(choose.choices(SYLLABLES, k=k)).title() for k in (3, 4))
            names += [name] * (n % max(count // SAMPLE, 1) == 1)
            facts = {
                RDF_TYPE: f"<urn:kind:Kind{n % 20}>",
                LABEL: f'"{name if n else "Sample Thing"}"',
                "<urn:p:weight>": f'"{choose.randrange(10**6)}"^^{INTEGER}',
                "<urn:p:code>": f'"C-{choose.randrange(10**8)}"',
                "<urn:p:isPartOf>": "<urn:thing:hub>",
            }
            for link in ("dependsOn", "owner", "supplier"):
                facts[f"<urn:p:{link}>"] = f"<urn:thing:e{choose.randrange(count)}>"
            file.writelines(f"<urn:thing:e{n}> {p} {o} .\n" for p, o in facts.items())
    return names


def misspelt(name):
    """With its second and third letters swapped."""
    return name[0] + name[2] + name[1] + name[3:]
