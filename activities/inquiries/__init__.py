"""The activities of `AskQuestions`, on the same claims, calls and ledger as a pack of lines."""
