"""What reports and search keep of submissions. All of it can be made again."""
