"""Who labels which page and when: batches, queues, practice and gold checks."""
