"""Speech with its times: subtitles, and what transcribing and meeting tools write."""
