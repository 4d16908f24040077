    # judge itself lists the problems and the cases. Each word gets a mark in front, because
    # Windows PowerShell drops an empty argument.
    $elements = @($commandAst.CommandElements)
    $before = @($elements | Where-Object { $_.Extent.EndOffset -lt $cursorPosition })
    $after = @($elements | Where-Object { $_.Extent.StartOffset -gt $cursorPosition })
    $unquoted = { if ($_ -is [StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text } }
    $typed = $wordToComplete.Trim("'", '"')
    $words = @($before | ForEach-Object $unquoted) + $typed + @($after | ForEach-Object $unquoted)
    $marked = @($words | ForEach-Object { ":$_" })
    $encoding = [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
        $kind, $names = @(judge completions powershell '--' $before.Count @marked 2>$null)
    } finally {
        [Console]::OutputEncoding = $encoding
    }
    if ($kind) {
        $flag = if ($typed -match '^--[^=]*=') { $Matches[0] } else { '' }
        foreach ($name in $names) {
            $text = "$flag$name"
            if ($text -notmatch '^[\w./+=,-]+$') {
                $text = "'" + [CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
            }
            [CompletionResult]::new($text, $name, 'ParameterValue', $name)
        }
        if ($kind -eq 'targets') { [CompletionCompleters]::CompleteFilename($wordToComplete) }
        return
    }
