<?xml version="1.0" encoding="UTF-8"?>
<m:Structure xmlns:m="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/message"
             xmlns:s="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/structure"
             xmlns:c="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/common">
  <m:Header><m:ID>GAS</m:ID><m:Test>true</m:Test><m:Prepared>2025-01-01T00:00:00</m:Prepared><m:Sender id="EXAMPLE"/></m:Header>
  <m:Structures>
    <s:Codelists>
      <s:Codelist agencyID="EXAMPLE" id="CL_REGION" version="1.0">
        <c:Name>Region</c:Name>
        <s:Code id="NO"><c:Name>North</c:Name></s:Code>
        <s:Code id="EA"><c:Name>East</c:Name></s:Code>
        <s:Code id="SO"><c:Name>South</c:Name></s:Code>
        <s:Code id="WE"><c:Name>West</c:Name></s:Code>
        <s:Code id="CE"><c:Name>Centre</c:Name></s:Code>
        <s:Code id="IS"><c:Name>Islands</c:Name></s:Code>
        <s:Code id="_T"><c:Name>All regions</c:Name></s:Code>
      </s:Codelist>
      <s:Codelist agencyID="EXAMPLE" id="CL_ITEM" version="1.0">
        <c:Name>Item of the balance</c:Name>
        <s:Code id="PROD"><c:Name>Production</c:Name></s:Code>
        <s:Code id="IMP"><c:Name>Imports</c:Name></s:Code>
        <s:Code id="EXP"><c:Name>Exports</c:Name></s:Code>
        <s:Code id="SUPPLY"><c:Name>Supply</c:Name></s:Code>
      </s:Codelist>
      <s:Codelist agencyID="EXAMPLE" id="CL_STATUS" version="1.0">
        <c:Name>Status</c:Name>
        <s:Code id="A"><c:Name>Normal</c:Name></s:Code>
        <s:Code id="E"><c:Name>Estimated</c:Name></s:Code>
      </s:Codelist>
    </s:Codelists>
    <s:Concepts>
      <s:ConceptScheme agencyID="EXAMPLE" id="CONCEPTS" version="1.0">
        <c:Name>Concepts</c:Name>
        <s:Concept id="REGION"><c:Name>Region</c:Name></s:Concept>
        <s:Concept id="ITEM"><c:Name>Item of the balance</c:Name></s:Concept>
        <s:Concept id="TIME_PERIOD"><c:Name>Year</c:Name></s:Concept>
        <s:Concept id="OBS_VALUE"><c:Name>Gigawatt hours</c:Name></s:Concept>
        <s:Concept id="OBS_STATUS"><c:Name>Status</c:Name></s:Concept>
      </s:ConceptScheme>
    </s:Concepts>
    <s:DataStructures>
      <s:DataStructure agencyID="EXAMPLE" id="GAS" version="1.0">
        <c:Name>Regional gas balance</c:Name>
        <s:DataStructureComponents>
          <s:DimensionList>
            <s:Dimension id="REGION">
              <s:ConceptIdentity><Ref agencyID="EXAMPLE" maintainableParentID="CONCEPTS" id="REGION"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:Enumeration><Ref agencyID="EXAMPLE" id="CL_REGION" version="1.0"/></s:Enumeration></s:LocalRepresentation>
            </s:Dimension>
            <s:Dimension id="ITEM">
              <s:ConceptIdentity><Ref agencyID="EXAMPLE" maintainableParentID="CONCEPTS" id="ITEM"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:Enumeration><Ref agencyID="EXAMPLE" id="CL_ITEM" version="1.0"/></s:Enumeration></s:LocalRepresentation>
            </s:Dimension>
            <s:TimeDimension id="TIME_PERIOD">
              <s:ConceptIdentity><Ref agencyID="EXAMPLE" maintainableParentID="CONCEPTS" id="TIME_PERIOD"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:TextFormat textType="ObservationalTimePeriod"/></s:LocalRepresentation>
            </s:TimeDimension>
          </s:DimensionList>
          <s:AttributeList>
            <s:Attribute id="OBS_STATUS" assignmentStatus="Conditional">
              <s:ConceptIdentity><Ref agencyID="EXAMPLE" maintainableParentID="CONCEPTS" id="OBS_STATUS"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:Enumeration><Ref agencyID="EXAMPLE" id="CL_STATUS" version="1.0"/></s:Enumeration></s:LocalRepresentation>
              <s:AttributeRelationship><s:PrimaryMeasure><Ref id="OBS_VALUE"/></s:PrimaryMeasure></s:AttributeRelationship>
            </s:Attribute>
          </s:AttributeList>
          <s:MeasureList>
            <s:PrimaryMeasure id="OBS_VALUE">
              <s:ConceptIdentity><Ref agencyID="EXAMPLE" maintainableParentID="CONCEPTS" id="OBS_VALUE"/></s:ConceptIdentity>
            </s:PrimaryMeasure>
          </s:MeasureList>
        </s:DataStructureComponents>
      </s:DataStructure>
    </s:DataStructures>
  </m:Structures>
</m:Structure>
