"""Operations that commands, routes and activities share."""
