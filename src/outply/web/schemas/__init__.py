"""The models of the API's requests and responses, by topic."""
