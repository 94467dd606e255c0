"""What a patient is: variables, units, typed values, ICD-10, complaints, red flags and classic scores."""
