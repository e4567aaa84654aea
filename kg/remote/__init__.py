"""A graph that lives in a SPARQL server."""

from kg.remote.client import EndpointError
from kg.remote.endpoint import Endpoint
from kg.remote.survey import Survey

__all__ = ["Endpoint", "EndpointError", "Survey"]
