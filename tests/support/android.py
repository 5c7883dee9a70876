"""A small strings.xml with each kind of resource."""

NAME = "res/values/strings.xml"
SOURCE = rb"""<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <string name="app" translatable="false">Ferry</string>
    <!-- On the button [CHAR LIMIT=20] -->
    <string name="row">Don\'t
        stop</string>
    <string name="padded">" Wait  here "</string>
    <string name="alias">@string/row</string>
    <string name="fare"><b>Pay</b> <xliff:g id="sum">%1$d</xliff:g> now</string>
    <string name="help"><![CDATA[Read <a href=\"x\">this</a>]]></string>
    <plurals name="coins">
        <item quantity="one">%d coin</item>
        <item quantity="other">%d coins</item>
    </plurals>
    <string-array name="banks">
        <item>Near</item>
        <item>@string/app</item>
        <item>Far</item>
    </string-array>
</resources>
"""
