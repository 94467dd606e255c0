"""Tables and FHIR, in and out."""
